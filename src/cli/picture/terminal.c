#include "picture/terminal.h"

#include "base/signals.h"
#include "base/words.h"

#include <langinfo.h>
#include <locale.h>
#include <stdlib.h>
#include <sys/ioctl.h>
#include <unistd.h>

enum { OWN_COLOR = -1, FOREGROUND = 38, BACKGROUND = 48 };

/* The alternate screen, with no cursor and no wrapping of lines; and the way back. */
static const char enter[] = "\033[?1049h\033[?25l\033[?7l",
                  leave[] = "\033[?2026l\033[m\033[?7h\033[?25h\033[?1049l";
static const char upper_half_block[] = "\xE2\x96\x80";

terminal_size terminal_measure(void) {
    struct winsize size;
    bool is_known =
        ioctl(message_descriptor(), TIOCGWINSZ, &size) == 0 && size.ws_row && size.ws_col;
    if (!is_known) return (terminal_size){.lines = 24, .columns = 80};
    return (terminal_size){.lines = size.ws_row, .columns = size.ws_col};
}

static const char *variable(const char *name) {
    const char *value = getenv(name);
    return value ? value : "";
}

bool terminal_open(terminal *screen) {
    static char buffer[256 << 10];
    setlocale(LC_CTYPE, "");
    *screen = (terminal){.has_color = !*variable("NO_COLOR"),
                         .has_true_color = word_is_among(variable("COLORTERM"), "truecolor 24bit"),
                         .has_unicode = word_is_among(nl_langinfo(CODESET), "UTF-8"),
                         .foreground = OWN_COLOR,
                         .background = OWN_COLOR};
    setlocale(LC_CTYPE, "C");
    int descriptor = dup(message_descriptor());
    screen->file = descriptor < 0 ? NULL : fdopen(descriptor, "w");
    return screen->file && setvbuf(screen->file, buffer, _IOFBF, sizeof buffer) == 0;
}

void terminal_close(terminal *screen) {
    terminal_release(screen);
    if (screen->file) fclose(screen->file);
}

void terminal_take(terminal *screen) {
    if (!screen->is_taken) {
        signals_guard_terminal(enter, leave);
        fputs(enter, screen->file);
    }
    screen->is_taken = true;
    /* Terminals that know mode 2026 hold the picture back until it is whole. */
    fputs("\033[?2026h\033[H", screen->file);
}

void terminal_show(terminal *screen) {
    fputs("\033[?2026l", screen->file);
    fflush(screen->file);
}

void terminal_release(terminal *screen) {
    if (!screen->is_taken) return;
    fputs(leave, screen->file);
    fflush(screen->file);
    signals_guard_terminal(NULL, NULL);
    screen->is_taken = false;
}

int terminal_dots_per_line(const terminal *screen) {
    return screen->has_color && screen->has_unicode ? 2 : 1;
}

/* The 256 colours hold a cube whose levels are 0, 95, 135, 175, 215 and 255. */
static int cube_level(int value) {
    return value < 48 ? 0 : value < 115 ? 1 : (value - 35) / 40;
}

static int code_of(const terminal *screen, rgb color) {
    if (screen->has_true_color) return color.red << 16 | color.green << 8 | color.blue;
    return 16 + 36 * cube_level(color.red) + 6 * cube_level(color.green) + cube_level(color.blue);
}

static void set_color(terminal *screen, int layer, int code) {
    int *current = layer == FOREGROUND ? &screen->foreground : &screen->background;
    if (code == *current) return;
    *current = code;
    if (screen->has_true_color)
        fprintf(screen->file, "\033[%d;2;%d;%d;%dm", layer, code >> 16, code >> 8 & 255,
                code & 255);
    else
        fprintf(screen->file, "\033[%d;5;%dm", layer, code);
}

void terminal_paint(terminal *screen, rgb upper, rgb lower, char plain) {
    if (!screen->has_color) {
        fputc(plain, screen->file);
        return;
    }
    set_color(screen, BACKGROUND, code_of(screen, lower));
    bool is_split = code_of(screen, upper) != screen->background;
    if (is_split) set_color(screen, FOREGROUND, code_of(screen, upper));
    fputs(is_split ? upper_half_block : " ", screen->file);
}

void terminal_stop_painting(terminal *screen) {
    if (screen->background != OWN_COLOR) fputs("\033[m", screen->file);
    screen->foreground = screen->background = OWN_COLOR;
}
