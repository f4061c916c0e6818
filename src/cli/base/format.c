#include "base/format.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>

stream_format format_of_frames(pp_dtype dtype, int rank, const int64_t *shape) {
    stream_format format = {.dtype = dtype, .plane_count = 1, .stride = 1};
    format.length = UNKNOWN_LENGTH;
    format.planes[0].rank = rank;
    for (int axis = 0; axis < rank; axis++) {
        format.planes[0].shape[axis] = shape[axis];
        format.planes[0].steps[axis] = 1;
    }
    return format;
}

stream_format format_of_sound(int64_t rate, int64_t channels, int subtype, uint32_t speakers) {
    stream_format format = format_of_frames(PP_F32, 1, &channels);
    format.input_rate = (fraction){rate, 1};
    format.audio_subtype = subtype;
    format.speakers = speakers;
    return format;
}

bool shape_is_within_limit(int rank, const int64_t *shape) {
    int64_t cells = 1;
    for (int axis = 0; axis < rank; axis++) {
        if (shape[axis] > PP_MAX_COUNT / cells) return false;
        if (shape[axis] > 0) cells *= shape[axis];
    }
    return true;
}

size_t plane_cells(const plane_format *plane) {
    size_t cells = 1;
    for (int axis = 0; axis < plane->rank; axis++)
        cells *= (size_t)plane->shape[axis];
    return cells;
}

size_t plane_bytes(const stream_format *format, int plane) {
    return plane_cells(&format->planes[plane]) * pp_dtype_bytes(format->dtype);
}

size_t frame_bytes(const stream_format *format) {
    size_t bytes = 0;
    for (int plane = 0; plane < format->plane_count; plane++)
        bytes += plane_bytes(format, plane);
    return bytes;
}

bool same_frames(const stream_format *a, const stream_format *b) {
    bool same = a->dtype == b->dtype && a->plane_count == b->plane_count;
    for (int plane = 0; same && plane < a->plane_count; plane++)
        same = strcmp(describe_plane(a, plane).text, describe_plane(b, plane).text) == 0;
    return same;
}

double frame_rate(const stream_format *format) {
    fraction rate = format->input_rate;
    if (rate.numerator == 0) return 0;
    return (double)rate.numerator / ((double)rate.denominator * (double)format->stride);
}

short_text describe_frame(pp_dtype dtype, int rank, const int64_t *shape) {
    short_text out;
    int used = snprintf(out.text, sizeof out.text, "%s [", pp_dtype_name(dtype));
    for (int axis = 0; axis < rank; axis++)
        used += snprintf(out.text + used, sizeof out.text - (size_t)used, "%s%" PRId64,
                         axis ? "," : "", shape[axis]);
    snprintf(out.text + used, sizeof out.text - (size_t)used, "]");
    return out;
}

short_text describe_plane(const stream_format *format, int plane) {
    return describe_frame(format->dtype, format->planes[plane].rank, format->planes[plane].shape);
}

static void cancel(int64_t *a, int64_t *b) {
    int64_t divisor = *a, rest = *b;
    while (rest != 0) {
        int64_t next = divisor % rest;
        divisor = rest;
        rest = next;
    }
    if (divisor == 0) return;
    *a /= divisor;
    *b /= divisor;
}

double fraction_to_double(fraction value) {
    return (double)value.numerator / (double)value.denominator;
}

bool fraction_multiply(fraction value, fraction factor, int64_t limit, fraction *product) {
    cancel(&value.numerator, &value.denominator);
    cancel(&factor.numerator, &factor.denominator);
    cancel(&value.numerator, &factor.denominator);
    cancel(&factor.numerator, &value.denominator);
    return !__builtin_mul_overflow(value.numerator, factor.numerator, &product->numerator) &&
           !__builtin_mul_overflow(value.denominator, factor.denominator, &product->denominator) &&
           product->numerator <= limit && product->denominator <= limit;
}

int time_axis_among(int rank, int axis) {
    if (axis < 0) axis += rank;
    return axis < 0 ? 0 : axis < rank ? axis : rank - 1;
}

bool host_is_big_endian(void) {
    return __BYTE_ORDER__ == __ORDER_BIG_ENDIAN__;
}

void swap_bytes(unsigned char *cells, size_t count, size_t cell_bytes) {
    for (size_t i = 0; i < count; i++, cells += cell_bytes) {
        for (size_t low = 0, high = cell_bytes - 1; low < high; low++, high--) {
            unsigned char kept = cells[low];
            cells[low] = cells[high];
            cells[high] = kept;
        }
    }
}
