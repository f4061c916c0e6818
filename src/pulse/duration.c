/** Seconds to frames, exactly: 175 ms at 44100 Hz is a tie, which doubles would get wrong. */
#include <math.h>

#include "pulse/builder.h"

/* Enough for three 64-bit factors, and the powers of two that a rate of any use has. */
enum { LIMBS = 12 };

typedef struct natural {
    uint32_t limbs[LIMBS]; /* least first */
} natural;

static natural times(natural a, uint64_t factor) {
    natural product = {0};
    for (int half = 0; half < 2; half++, factor >>= 32) {
        uint64_t carry = 0;
        for (int i = 0; i + half < LIMBS; i++) {
            carry += (uint64_t)a.limbs[i] * (uint32_t)factor + product.limbs[i + half];
            product.limbs[i + half] = (uint32_t)carry;
            carry >>= 32;
        }
    }
    return product;
}

static natural doubled(natural a, int count) {
    for (; count > 0; count -= 32)
        a = times(a, UINT64_C(1) << (count < 32 ? count : 32));
    return a;
}

static bool is_less(const natural *a, const natural *b) {
    int i = LIMBS - 1;
    while (i > 0 && a->limbs[i] == b->limbs[i])
        i--;
    return a->limbs[i] < b->limbs[i];
}

/* The greatest n with (2n - 1) bottom <= 2 top, found a bit at a time. */
static int64_t nearest(natural top, natural bottom) {
    top = doubled(top, 1);
    uint64_t frames = 0;
    for (uint64_t bit = (uint64_t)PP_MAX_POSITION; bit; bit >>= 1) {
        const natural line = times(bottom, 2 * (frames | bit) - 1);
        if (!is_less(&top, &line)) frames |= bit;
    }
    return (int64_t)frames;
}

static int64_t frames_in(const pp_input *input, int64_t stride, int64_t numerator,
                         int64_t denominator) {
    /* Far from the range of counts the estimate decides, which also keeps the limbs from
     * overflowing. */
    const double estimate = (double)numerator / (double)denominator / (double)stride /
                            (double)input->rate_divisor * input->rate;
    if (estimate < 0.25) return 0;
    if (estimate > 0x1p63) return INT64_MAX;

    int exponent;
    const uint64_t mantissa = (uint64_t)(frexp(input->rate, &exponent) * 0x1p53);
    exponent -= 53;
    const natural one = {{1}};
    const natural top = times(times(one, (uint64_t)numerator), mantissa);
    const natural bottom = times(times(times(one, (uint64_t)denominator), (uint64_t)stride),
                                 (uint64_t)input->rate_divisor);
    return nearest(doubled(top, exponent), doubled(bottom, -exponent));
}

int64_t pp_builder_frames(pp_builder *builder, const pp_wire *wire, int64_t numerator,
                          int64_t denominator) {
    if (!builder || builder->error.status != PP_OK) return -1;
    if (!pp_wire_facts(wire) || wire->owner != builder || numerator < 0 || denominator < 1) {
        pp_builder_fail(builder, PP_ERROR_ARGUMENT, NULL,
                        "a duration needs a stream of this builder, and may not be negative");
    } else if (builder->input.rate == 0) {
        pp_builder_fail(builder, PP_ERROR_CHAIN, NULL,
                        "a duration needs the input's rate, which is not known; give a rate, or a "
                        "count of frames");
    } else {
        const int64_t frames =
            frames_in(&builder->input, wire->timing.stride, numerator, denominator);
        if (frames <= PP_MAX_POSITION) return frames;
        pp_builder_fail(builder, PP_ERROR_LIMIT, NULL, "a duration may be 2^62 frames at most");
    }
    return -1;
}
