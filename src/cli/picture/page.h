/* A sheet to draw on with Cairo, which becomes a PNG or an SVG. Sizes are in pixels. */
#ifndef CLI_PICTURE_PAGE_H
#define CLI_PICTURE_PAGE_H

#include "picture/colors.h"
#include "picture/text.h"

#include <cairo.h>
#include <stdbool.h>

enum { PAGE_WIDTH = 1200, PAGE_MARGIN = 24 };
static const double most_image_side = 32767, line_height = 18;

static const rgb ink_color = {32, 34, 42}, faint_ink_color = {98, 102, 114},
                 rule_color = {226, 228, 234}, gap_color = {184, 187, 194},
                 paper_color = {255, 255, 255}, line_color = {37, 99, 190};

typedef struct box {
    double left, top, width, height;
} box;

typedef enum text_style {
    TEXT_PLAIN,
    TEXT_FAINT,
    TEXT_ON_DARK,
    TEXT_STRONG,
    TEXT_LARGE,
    TEXT_CODE
} text_style;

typedef enum text_anchor { ANCHOR_START, ANCHOR_MIDDLE, ANCHOR_END } text_anchor;

/* A failure is kept until page_finish, and drawing on after one does no harm. */
typedef struct page {
    cairo_t *pen;
    cairo_status_t status;
    bool is_svg;
    FILE *drawing, *words; /* of an SVG, in memory: Cairo's part, and its text once more */
    char *drawing_text, *words_text;
    size_t drawing_bytes, words_bytes;
} page;

/* Text can be measured at once. Drawing waits for page_begin. */
void page_open(page *sheet, bool is_svg);
void page_begin(page *sheet, int width, int height);

/* Writes and closes the page; an SVG gets `title` as its own. NULL, or what went wrong. */
const char *page_finish(page *sheet, const char *title, FILE *file);

void page_use_color(page *sheet, rgb color, double opacity);
void page_fill(page *sheet, box area, rgb color);

/* A line just outside `area`. */
void page_outline(page *sheet, box area);

/* Has `color_at` colour each pixel of `area`, which lies on whole pixels. */
void page_paint(page *sheet, box area, rgb (*color_at)(const void *source, size_t x, size_t y),
                const void *source);

/* These take any bytes. `y` is the middle of the line. */
double page_text_width(page *sheet, text_style style, const char *text);
void page_write(page *sheet, text_style style, text_anchor anchor, double x, double y,
                const char *text);

/* Reading upwards, about its middle. */
void page_write_upright(page *sheet, text_style style, double x, double y, const char *text);

/* How many bytes of clean text fit in `width`. */
size_t page_fitting_bytes(page *sheet, text_style style, const char *text, double width);

/* The text, or its start and "...". */
clean_text page_shorten(page *sheet, text_style style, const char *text, double width);

#endif
