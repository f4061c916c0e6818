#include "picture/page.h"

#include <cairo-svg.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

typedef struct font {
    const char *family;
    double size;
    bool is_bold;
    const rgb *color;
} font;

#define SANS "DejaVu Sans"

static const font fonts[] = {
    [TEXT_PLAIN] = {.family = SANS, .size = 13, .color = &ink_color},
    [TEXT_FAINT] = {.family = SANS, .size = 13, .color = &faint_ink_color},
    [TEXT_ON_DARK] = {.family = SANS, .size = 13, .color = &paper_color},
    [TEXT_STRONG] = {.family = SANS, .size = 13, .is_bold = true, .color = &ink_color},
    [TEXT_LARGE] = {.family = SANS, .size = 18, .is_bold = true, .color = &ink_color},
    [TEXT_CODE] = {.family = SANS " Mono", .size = 15, .color = &ink_color}};

/* Of the font's size: from the middle of a digit down to the baseline. */
static const double baseline_drop = 0.36;

#ifdef PP_SANITIZED
/* fontconfig keeps its configuration until the end, behind offsets that LeakSanitizer does not take
 * for pointers. The sanitizer calls these two. */
const char *__lsan_default_suppressions(void);
const char *__lsan_default_options(void);

const char *__lsan_default_suppressions(void) {
    return "leak:libfontconfig";
}

const char *__lsan_default_options(void) {
    return "print_suppressions=0";
}
#endif

static void note_status(page *sheet, cairo_status_t status) {
    if (sheet->status == CAIRO_STATUS_SUCCESS) sheet->status = status;
}

/* The options are all set, so that the desktop's settings change no pixel. */
static void draw_on(page *sheet, cairo_surface_t *surface) {
    cairo_destroy(sheet->pen);
    sheet->pen = cairo_create(surface);
    cairo_surface_destroy(surface);
    cairo_font_options_t *options = cairo_font_options_create();
    cairo_font_options_set_antialias(options, CAIRO_ANTIALIAS_GRAY);
    cairo_font_options_set_hint_style(options, CAIRO_HINT_STYLE_SLIGHT);
    cairo_font_options_set_hint_metrics(options, CAIRO_HINT_METRICS_ON);
    cairo_set_font_options(sheet->pen, options);
    cairo_font_options_destroy(options);
}

void page_open(page *sheet, bool is_svg) {
    *sheet = (page){.is_svg = is_svg};
    draw_on(sheet, cairo_image_surface_create(CAIRO_FORMAT_RGB24, 1, 1));
}

static cairo_status_t write_bytes(void *file, const unsigned char *bytes, unsigned count) {
    return fwrite(bytes, 1, count, file) == count ? CAIRO_STATUS_SUCCESS : CAIRO_STATUS_WRITE_ERROR;
}

void page_begin(page *sheet, int width, int height) {
    if (sheet->is_svg) {
        sheet->drawing = open_memstream(&sheet->drawing_text, &sheet->drawing_bytes);
        sheet->words = open_memstream(&sheet->words_text, &sheet->words_bytes);
        if (!sheet->drawing || !sheet->words) {
            note_status(sheet, CAIRO_STATUS_NO_MEMORY);
            return;
        }
        cairo_surface_t *surface =
            cairo_svg_surface_create_for_stream(write_bytes, sheet->drawing, width, height);
        cairo_svg_surface_set_document_unit(surface, CAIRO_SVG_UNIT_PX);
        draw_on(sheet, surface);
    } else {
        draw_on(sheet, cairo_image_surface_create(CAIRO_FORMAT_RGB24, width, height));
    }
    page_fill(sheet, (box){.width = width, .height = height}, paper_color);
}

/* Cairo draws letters as outlines, which look the same everywhere but are no text. So the text goes
 * over them once more, unseen, to be found, copied and read aloud. */
static void write_svg(page *sheet, const char *title, FILE *file) {
    const char *start = strstr(sheet->drawing_text, "<svg");
    const char *body = start ? strchr(start, '>') : NULL;
    const char *end = body ? strstr(body, "</svg>") : NULL;
    if (!end) {
        note_status(sheet, CAIRO_STATUS_WRITE_ERROR);
        return;
    }
    body++;
    fwrite(sheet->drawing_text, 1, (size_t)(body - sheet->drawing_text), file);
    fputs("\n<title>", file);
    text_write_xml(title, file);
    fputs("</title>", file);
    fwrite(body, 1, (size_t)(end - body), file);
    fprintf(file, "<g fill-opacity=\"0\" font-family=\"" SANS ", sans-serif\">\n%s</g>\n%s",
            sheet->words_text, end);
}

const char *page_finish(page *sheet, const char *title, FILE *file) {
    cairo_surface_t *surface = cairo_get_target(sheet->pen);
    note_status(sheet, cairo_status(sheet->pen));
    if (!sheet->is_svg && !sheet->status)
        note_status(sheet, cairo_surface_write_to_png_stream(surface, write_bytes, file));
    cairo_surface_finish(surface);
    note_status(sheet, cairo_surface_status(surface));
    cairo_destroy(sheet->pen);
    if (sheet->drawing && fclose(sheet->drawing) != 0) note_status(sheet, CAIRO_STATUS_NO_MEMORY);
    if (sheet->words && fclose(sheet->words) != 0) note_status(sheet, CAIRO_STATUS_NO_MEMORY);
    if (sheet->is_svg && !sheet->status) write_svg(sheet, title, file);
    free(sheet->drawing_text);
    free(sheet->words_text);
    return sheet->status ? cairo_status_to_string(sheet->status) : NULL;
}

void page_use_color(page *sheet, rgb color, double opacity) {
    cairo_set_source_rgba(sheet->pen, color.red / 255.0, color.green / 255.0, color.blue / 255.0,
                          opacity);
}

void page_fill(page *sheet, box area, rgb color) {
    page_use_color(sheet, color, 1);
    cairo_rectangle(sheet->pen, area.left, area.top, area.width, area.height);
    cairo_fill(sheet->pen);
}

void page_outline(page *sheet, box area) {
    page_use_color(sheet, faint_ink_color, 1);
    cairo_set_line_width(sheet->pen, 1);
    cairo_rectangle(sheet->pen, area.left - 0.5, area.top - 0.5, area.width + 1, area.height + 1);
    cairo_stroke(sheet->pen);
}

void page_paint(page *sheet, box area, rgb (*color_at)(const void *source, size_t x, size_t y),
                const void *source) {
    const size_t width = (size_t)area.width, height = (size_t)area.height;
    cairo_surface_t *image =
        cairo_image_surface_create(CAIRO_FORMAT_RGB24, (int)width, (int)height);
    note_status(sheet, cairo_surface_status(image));
    unsigned char *pixels = cairo_image_surface_get_data(image);
    for (size_t y = 0; pixels && y < height; y++) {
        unsigned char *row = pixels + y * (size_t)cairo_image_surface_get_stride(image);
        for (size_t x = 0; x < width; x++) {
            const rgb color = color_at(source, x, y);
            const uint32_t pixel =
                0xFF000000U | (uint32_t)color.red << 16 | (uint32_t)color.green << 8 | color.blue;
            memcpy(row + x * sizeof pixel, &pixel, sizeof pixel);
        }
    }
    cairo_surface_mark_dirty(image);
    cairo_set_source_surface(sheet->pen, image, area.left, area.top);
    cairo_paint(sheet->pen);
    cairo_surface_destroy(image);
}

static void use_font(page *sheet, text_style style) {
    const font *chosen = &fonts[style];
    cairo_select_font_face(sheet->pen, chosen->family, CAIRO_FONT_SLANT_NORMAL,
                           chosen->is_bold ? CAIRO_FONT_WEIGHT_BOLD : CAIRO_FONT_WEIGHT_NORMAL);
    cairo_set_font_size(sheet->pen, chosen->size);
}

double page_text_width(page *sheet, text_style style, const char *text) {
    cairo_text_extents_t size;
    use_font(sheet, style);
    cairo_text_extents(sheet->pen, text_clean(text, strlen(text)).text, &size);
    return size.x_advance;
}

/* `x` and `y` are the start of the baseline. */
static void write_turned(page *sheet, text_style style, double x, double y, int degrees,
                         const char *text) {
    if (!*text) return;
    const clean_text clean = text_clean(text, strlen(text));
    const double width = page_text_width(sheet, style, text);
    page_use_color(sheet, *fonts[style].color, 1);
    cairo_save(sheet->pen);
    cairo_move_to(sheet->pen, round(x), round(y));
    cairo_rotate(sheet->pen, degrees * M_PI / 180);
    cairo_show_text(sheet->pen, clean.text);
    cairo_new_path(sheet->pen);
    cairo_restore(sheet->pen);
    if (!sheet->words) return;
    fprintf(sheet->words, "<text x=\"%.0f\" y=\"%.0f\" font-size=\"%.0f\" textLength=\"%.0f\"",
            round(x), round(y), fonts[style].size, width);
    if (degrees)
        fprintf(sheet->words, " transform=\"rotate(%d %.0f %.0f)\"", degrees, round(x), round(y));
    fputc('>', sheet->words);
    text_write_xml(clean.text, sheet->words);
    fputs("</text>\n", sheet->words);
}

void page_write(page *sheet, text_style style, text_anchor anchor, double x, double y,
                const char *text) {
    const double before = anchor == ANCHOR_END ? 1 : anchor == ANCHOR_MIDDLE ? 0.5 : 0;
    write_turned(sheet, style, x - before * page_text_width(sheet, style, text),
                 y + baseline_drop * fonts[style].size, 0, text);
}

void page_write_upright(page *sheet, text_style style, double x, double y, const char *text) {
    write_turned(sheet, style, x + baseline_drop * fonts[style].size,
                 y + page_text_width(sheet, style, text) / 2, -90, text);
}

size_t page_fitting_bytes(page *sheet, text_style style, const char *text, double width) {
    size_t bytes = 0;
    for (; text[bytes]; bytes += character_bytes(text + bytes)) {
        width -= page_text_width(sheet, style,
                                 text_clean(text + bytes, character_bytes(text + bytes)).text);
        if (width < 0) break;
    }
    return bytes;
}

clean_text page_shorten(page *sheet, text_style style, const char *text, double width) {
    static const char dots[] = "...";
    clean_text out = text_clean(text, strlen(text));
    if (page_text_width(sheet, style, out.text) <= width) return out;
    width -= page_text_width(sheet, style, dots);
    const size_t bytes = page_fitting_bytes(sheet, style, out.text, width);
    snprintf(out.text + bytes, sizeof out.text - bytes, "%s", dots);
    return out;
}
