/* The terminal on standard error, as a grid of coloured characters. */
#ifndef CLI_PICTURE_TERMINAL_H
#define CLI_PICTURE_TERMINAL_H

#include "picture/colors.h"

#include <stdbool.h>
#include <stdio.h>

#define ERASE_REST "\033[K"

typedef struct terminal_size {
    int lines, columns;
} terminal_size;

/* 24 by 80 if it does not say. */
terminal_size terminal_measure(void);

typedef struct terminal {
    FILE *file; /* buffered, so that a picture leaves in one piece */
    bool has_color, has_true_color, has_unicode;
    bool is_taken;
    int foreground, background; /* as last set; -1 for the terminal's own */
} terminal;

/* False if standard error cannot be opened again. */
bool terminal_open(terminal *screen);
void terminal_close(terminal *screen);

/* Draw each picture between terminal_take, which moves to the top of the alternate screen, and
 * terminal_show. terminal_release returns to the normal screen. */
void terminal_take(terminal *screen);
void terminal_show(terminal *screen);
void terminal_release(terminal *screen);

/* 2 if a character can show two colours, one above the other; otherwise 1. */
int terminal_dots_per_line(const terminal *screen);

/* A character of two colours, or `plain` where there is no colour. */
void terminal_paint(terminal *screen, rgb upper, rgb lower, char plain);
void terminal_stop_painting(terminal *screen);

#endif
