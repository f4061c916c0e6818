/* What goes around a plot: ticks, captions and the colour bar. A tick whose label would touch its
 * neighbour's is left out. */
#ifndef CLI_PICTURE_AXES_H
#define CLI_PICTURE_AXES_H

#include "picture/page.h"
#include "picture/shading.h"
#include "picture/ticks.h"

/* Of a caption above a plot, and of an axis below one, with its name and without. */
enum { UNNAMED_AXIS_HEIGHT = 28 };
static const double caption_height = 24, axis_height = 48;

/* The ticks that suit an axis of that many pixels. */
int ticks_across(double width);
int ticks_up(double height);

/* What an axis takes to the left of its plot. */
double left_axis_width(page *sheet, const ticks *axis);

/* Its name is centred `name_offset` to the left of the plot, so that stacked plots can agree. */
void draw_left_axis(page *sheet, box plot, const ticks *axis, double name_offset);
void draw_bottom_axis(page *sheet, box plot, const ticks *axis);

/* Faint lines at the ticks; either axis may be NULL. */
void draw_rules(page *sheet, box plot, const ticks *across, const ticks *up);

void draw_caption(page *sheet, box plot, const char *name, const char *note);

/* The bar stands to the right of `plot`. An end is pointed if values lie beyond it. */
double color_bar_width(page *sheet, const shading *shades, const char *unit, double height);
void draw_color_bar(page *sheet, box plot, const shading *shades, const char *unit);

#endif
