#include "picture/stills.h"

#include "base/allocate.h"
#include "base/block.h"
#include "picture/axes.h"
#include "picture/pixels.h"
#include "picture/title.h"

#include <pulsepool/plan.h>
#include <stdlib.h>
#include <string.h>

/* Every other still is dropped whenever they run out. */
enum { MOST_STILLS = 16, STILLS_ACROSS = 4, STILL_GAP = 8 };
enum { STILL_SIDE = (PAGE_WIDTH - 2 * PAGE_MARGIN + STILL_GAP) / STILLS_ACROSS - STILL_GAP };

/* A frame is a grid if it is this small, or if each of its cells stands for so many lines. */
enum { MOST_GRID_CELLS = 1024, LEAST_GRID_STEP = 16, LEAST_IMAGE_SIDE = 9 };

struct stills {
    pixel_layout layout;
    frame_block first;
    size_t width, height, used; /* of the stills */
    components *pixels;
    double peak;
    int64_t frames, frames_per_still;
};

bool stills_can_show(const subject *what) {
    const stream_format *format = what->format;
    const pixel_layout layout = pixels_describe(what);
    const bool are_levels = what->values.kind == VALUES_LEVELS;
    const bool is_grid = layout.width * layout.height <= MOST_GRID_CELLS ||
                         format->planes[0].steps[0] >= LEAST_GRID_STEP;
    if (layout.model == MODEL_YUV) return are_levels || !is_grid;
    if (layout.model != MODEL_GREY) return layout.model == MODEL_RGB;
    const pp_dtype read_as = pp_plan_describe(format->origin.plan)->input.dtype;
    return are_levels && !is_grid && layout.width >= LEAST_IMAGE_SIDE &&
           (read_as == PP_U8 || read_as == PP_U16 || format->dtype == PP_U8);
}

stills *stills_create(const subject *what, failure *why) {
    stills *film = allocate(1, sizeof *film, "the picture", why);
    if (!film) return NULL;
    *film = (stills){.layout = pixels_describe(what), .frames_per_still = 1};
    const double width = (double)film->layout.width, height = (double)film->layout.height;
    const double scale = (double)STILL_SIDE / fmax(width, height);
    film->width = (size_t)fmax(round(width * scale), 1);
    film->height = (size_t)fmax(round(height * scale), 1);
    film->pixels =
        allocate(MOST_STILLS * film->width * film->height, sizeof(components), "the picture", why);
    if (film->pixels && block_allocate(&film->first, what->format, 1, why)) return film;
    stills_destroy(film);
    return NULL;
}

void stills_destroy(stills *film) {
    if (!film) return;
    block_free(&film->first);
    free(film->pixels);
    free(film);
}

static components *still_at(const stills *film, size_t index) {
    return film->pixels + index * film->width * film->height;
}

static void drop_every_other(stills *film) {
    film->used /= 2;
    film->frames_per_still *= 2;
    for (size_t i = 1; i < film->used; i++)
        memcpy(still_at(film, i), still_at(film, 2 * i),
               film->width * film->height * sizeof(components));
}

static void keep_still(stills *film, const frame_block *block, size_t frame) {
    const pixel_layout *layout = &film->layout;
    if (film->used == MOST_STILLS) drop_every_other(film);
    components *pixel = still_at(film, film->used++);
    for (size_t y = 0; y < film->height; y++)
        for (size_t x = 0; x < film->width; x++)
            *pixel++ = pixels_read(layout, block, frame, share_of(y, film->height, layout->height),
                                   share_of(x, film->width, layout->width));
    film->peak = fmax(film->peak, pixels_peak(layout, block, frame));
}

void stills_add(stills *film, const frame_block *block) {
    const stream_format *format = film->layout.what->format;
    for (int plane = 0; film->frames == 0 && plane < format->plane_count; plane++)
        memcpy(film->first.planes[plane], block->planes[plane], plane_bytes(format, plane));
    for (size_t frame = 0; frame < block->frames; frame++, film->frames++)
        if (film->frames % film->frames_per_still == 0) keep_still(film, block, frame);
}

typedef struct print {
    const stills *film;
    exposure light;
    size_t width, height;
    const components *pixels; /* of a still */
} print;

static rgb color_in_first(const void *source, size_t x, size_t y) {
    const print *image = source;
    const pixel_layout *layout = &image->film->layout;
    const components pixel =
        pixels_read(layout, &image->film->first, 0, share_of(y, image->height, layout->height),
                    share_of(x, image->width, layout->width));
    return pixel_color(&image->light, pixel, gap_color);
}

static rgb color_in_still(const void *source, size_t x, size_t y) {
    const print *image = source;
    return pixel_color(&image->light, image->pixels[y * image->film->width + x], gap_color);
}

static void draw_first(page *sheet, print *image) {
    const double width = (double)image->film->layout.width;
    const double height = (double)image->film->layout.height;
    const double shrink = ceil(fmax(width, height) / most_image_side);
    const box all = {.width = ceil(width / shrink), .height = ceil(height / shrink)};
    image->width = (size_t)all.width;
    image->height = (size_t)all.height;
    page_begin(sheet, (int)all.width, (int)all.height);
    page_paint(sheet, all, color_in_first, image);
}

static void draw_contact_sheet(page *sheet, print *image) {
    const stills *film = image->film;
    const stream_format *format = film->layout.what->format;
    const double pitch = caption_height + (double)film->height + (double)STILL_GAP / 2.0;
    const double top = title_begin_page(sheet, &format->origin,
                                        ceil((double)film->used / (double)STILLS_ACROSS) * pitch +
                                            (double)STILL_GAP);
    for (size_t i = 0; i < film->used; i++) {
        const size_t row = i / STILLS_ACROSS, column = i % STILLS_ACROSS;
        const box still = {.left = (double)PAGE_MARGIN + (double)column * (STILL_SIDE + STILL_GAP),
                           .top = top + (double)row * pitch + caption_height,
                           .width = (double)film->width,
                           .height = (double)film->height};
        image->pixels = still_at(film, i);
        page_paint(sheet, still, color_in_still, image);
        page_write(sheet, TEXT_PLAIN, ANCHOR_START, still.left, still.top - line_height / 2.0,
                   describe_time(format, (int64_t)i * film->frames_per_still).text);
    }
}

void stills_draw(page *sheet, const stills *film) {
    print image = {.film = film, .light = pixels_expose(&film->layout, film->peak)};
    (film->frames == 1 ? draw_first : draw_contact_sheet)(sheet, &image);
}
