/* Random signals, each of a kind that shows some fault that noise would hide. */
#include "oracle/generate.h"

enum texture {
    NOISE,
    FEW_VALUES, /* ties */
    LEVEL,      /* every rounding of a serial sum errs the same way */
    RISING,     /* with these two, a max or a min rests on the very first or last tap */
    FALLING,
    EXTREMES, /* integers at their limits; floats that are subnormal */
    ANY_SCALE
};

double draw_number(struct dice *dice, pp_dtype dtype) {
    if (chance(dice, 60)) return (double)roll(dice, -12, 12) / 4;
    if (is_float(dtype) || chance(dice, 30)) return PICK(dice, double, 0.1, -0.7, 30, 1e-3, 0.891);
    double size = PICK(dice, double, 0.49999999999999994, 127, 128, 255.5, 32767.5, 65536, 0x1p31,
                       0x1p32 - 0.5, 0x1p53, 0x1p63, 0x1p64, 1e30);
    return chance(dice, 40) ? -size : size;
}

/* A few are out of range. Seconds are in 1024ths, so that no count made of them is nearly a tie. */
double draw_param_value(struct dice *dice, param_kind kind, pp_dtype dtype) {
    if (kind == PARAM_NUMBER) return draw_number(dice, dtype);
    if (kind == PARAM_FACTOR)
        return PICK(dice, double, 0.5, 0.9, 0.999, 0.1, 0.003, 0.0009, 1e-5, 0, 1, -0.5, 2);
    return PICK(dice, double, 0, 1, 2, 5, 12, 64, 3000, -1) / 1024;
}

static double unit_noise(struct dice *dice) {
    return (double)(dice->next_bits(dice) >> 11) * 0x1p-52 - 1;
}

static double least_float(pp_dtype dtype) {
    return dtype == PP_F16 ? 0x1p-24 : precision_of(dtype).least;
}

/* `progress` goes from 0 to 1 over the signal. */
static double draw_float(struct dice *dice, pp_dtype dtype, enum texture texture, double offset,
                         double progress) {
    double noise = unit_noise(dice);
    switch (texture) {
    case NOISE: return offset + 3 * noise;
    case FEW_VALUES: return round(2 * noise);
    case LEVEL: return 0.1;
    case RISING: return offset + 8 * progress;
    case FALLING: return offset - 8 * progress;
    case EXTREMES: return round(2000 * noise) * least_float(dtype);
    default: return ldexp(noise, (int)roll(dice, -14, 14));
    }
}

static whole draw_whole(struct dice *dice, pp_dtype dtype, enum texture texture, double progress) {
    /* The sums of 64-bit values are promised only while they are small. */
    double high = fmin(whole_to_double(whole_highest(dtype)), 0x1p34);
    double low = is_signed(dtype) ? -high - 1 : 0;
    switch (texture) {
    case NOISE: return whole_nearest((double)roll(dice, (int64_t)low, (int64_t)high));
    case FEW_VALUES: return whole_nearest((double)roll(dice, -3, 3));
    case LEVEL: return whole_nearest(high);
    case RISING: return whole_nearest(low + (high - low) * progress);
    case FALLING: return whole_nearest(high - (high - low) * progress);
    case EXTREMES: {
        bool at_top = chance(dice, 50);
        return whole_add(at_top ? whole_highest(dtype) : whole_lowest(dtype),
                         whole_from_parts(at_top, (uint64_t)roll(dice, 0, 2)));
    }
    default: {
        uint64_t bits = dice->next_bits(dice) >> (64 - 8 * cell_bytes(dtype));
        bits >>= roll(dice, 0, 8 * (int64_t)cell_bytes(dtype) - 1);
        return whole_from_parts(is_signed(dtype) && chance(dice, 50), bits);
    }
    }
}

static void scatter_specials(struct dice *dice, pp_dtype dtype, unsigned char *bytes,
                             int64_t count) {
    double spike = dtype == PP_F16 ? 60000 : 1e30;
    for (int64_t left = roll_size(dice, 1, 8); left > 0; left--) {
        double value = PICK(dice, double, NAN, NAN, INFINITY, -INFINITY, spike, -spike, -0.0);
        size_t at = (size_t)roll(dice, 0, count - 1);
        cell_store(dtype, cell_from_double(dtype, value), bytes + at * cell_bytes(dtype));
    }
}

unsigned char *draw_signal(struct dice *dice, const wire_form *form) {
    pp_dtype dtype = form->dtype;
    int64_t count = form->extent[0] * frame_cells(form);
    unsigned char *bytes = allocate(count, cell_bytes(dtype));
    enum texture texture = PICK(dice, enum texture, NOISE, NOISE, NOISE, NOISE, FEW_VALUES,
                                FEW_VALUES, LEVEL, RISING, FALLING, EXTREMES, ANY_SCALE, ANY_SCALE);
    double offset = PICK(dice, double, 0, 0, -40, 40);
    int64_t silent_from = chance(dice, 15) ? count / 2 : count;
    struct dice bulk = dice_from_seed(dice->next_bits(dice)); /* spares a fuzzer's bytes */

    for (int64_t at = 0; at < silent_from; at++) {
        double progress = (double)at / (double)count;
        cell x;
        if (is_float(dtype))
            x = cell_from_double(dtype, draw_float(&bulk, dtype, texture, offset, progress));
        else
            x.whole = whole_saturate(dtype, draw_whole(&bulk, dtype, texture, progress));
        cell_store(dtype, x, bytes + (size_t)at * cell_bytes(dtype));
    }
    if (is_float(dtype) && count > 0 && chance(dice, 30))
        scatter_specials(dice, dtype, bytes, count);
    return bytes;
}

/* Runs of NaN, from a few cells to all of them. */
void scatter_gaps(struct dice *dice, const wire_form *form, unsigned char *bytes) {
    const int64_t count = is_float(form->dtype) ? form->extent[0] * frame_cells(form) : 0;
    const int percent = PICK(dice, int, 1, 10, 10, 50, 100);
    const int64_t run = PICK(dice, int64_t, 1, 1, 7, 200);
    struct dice bulk = dice_from_seed(dice->next_bits(dice));
    bool is_gap = false;
    for (int64_t at = 0; at < count; at++) {
        if (at % run == 0) is_gap = chance(&bulk, percent);
        if (is_gap)
            cell_store(form->dtype, cell_from_double(form->dtype, NAN),
                       bytes + (size_t)at * cell_bytes(form->dtype));
    }
}
