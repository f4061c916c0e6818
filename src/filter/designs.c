/** `biquad`, `lowpass`, `highpass` and `weight`: their checks, and their coefficients. */
#include <float.h>
#include <math.h>

#include "filter/cascade.h"
#include "pulsepool/filter.h"

static const double pi = 3.141592653589793;

/* The coefficients of 1, 1/z and 1/z^2. */
typedef struct quadratic {
    double c0, c1, c2;
} quadratic;

static const quadratic zeros_at_dc = {1, -2, 1}, zeros_at_nyquist = {1, 2, 1};

static quadratic scaled(quadratic p, double factor) {
    return (quadratic){p.c0 * factor, p.c1 * factor, p.c2 * factor};
}

static pp_biquad ratio_of(quadratic b, quadratic a) {
    return (pp_biquad){.b0 = b.c0 / a.c0,
                       .b1 = b.c1 / a.c0,
                       .b2 = b.c2 / a.c0,
                       .a1 = a.c1 / a.c0,
                       .a2 = a.c2 / a.c0};
}

/* The margin refuses a pole on the circle that rounding has moved just inside it. */
static bool is_stable(const pp_biquad *biquad) {
    return biquad->a2 < 1 && 1 + biquad->a2 - fabs(biquad->a1) > 4 * DBL_EPSILON;
}

static bool is_finite(double a, double b, double c) {
    return isfinite(a) && isfinite(b) && isfinite(c);
}

const pp_wire *pp_add_biquad(pp_builder *builder, const pp_wire *source, const double b[3],
                             const double a[3]) {
    if (!pp_builder_admit_f32_or_f64(builder, source, "biquad")) return NULL;
    if (!b || !a) {
        return pp_builder_fail(builder, PP_ERROR_ARGUMENT, b ? "a" : "b",
                               "a biquad's coefficients are null; give three of each");
    }
    if (!is_finite(a[0], a[1], a[2]) || a[0] == 0) {
        return pp_builder_fail(builder, PP_ERROR_CHAIN, "a",
                               "a must be finite, and its first number, usually 1, must not be 0");
    }
    const pp_biquad biquad = ratio_of((quadratic){b[0], b[1], b[2]}, (quadratic){a[0], a[1], a[2]});
    if (!is_stable(&biquad)) {
        return pp_builder_fail(builder, PP_ERROR_CHAIN, "a",
                               "the filter is unstable, with a pole on or outside the unit circle; "
                               "with a0 = 1, it needs |a2| < 1 and |a1| < 1 + a2");
    }
    if (!is_finite(biquad.b0, biquad.b1, biquad.b2))
        return pp_builder_fail(builder, PP_ERROR_CHAIN, "b", "b must be finite, also over a0");
    return pp_cascade_add(builder, source, "biquad", &biquad, 1);
}

/* Filters that are given in hertz */

static bool admit_with_rate(pp_builder *builder, const pp_wire *source, const char *stage) {
    if (!pp_builder_admit_f32_or_f64(builder, source, stage)) return false;
    return source->facts->rate > 0 ||
           pp_builder_fail(builder, PP_ERROR_CHAIN, NULL,
                           "%s is designed in hertz, so the input needs a rate; give one, or use "
                           "biquad",
                           stage);
}

/* The analogue frequency that the bilinear transform takes to `hertz`. */
static double prewarped(double hertz, double rate) {
    return tan(pi * hertz / rate);
}

/* The bilinear transform of s^2 + s k / q + k^2. */
static quadratic resonance(double k, double q) {
    return (quadratic){1 + k / q + k * k, 2 * (k * k - 1), 1 - k / q + k * k};
}

static const pp_wire *add_low_or_high_pass(pp_builder *builder, const pp_wire *source, bool is_low,
                                           double hertz, double q) {
    const char *name = is_low ? "lowpass" : "highpass";
    if (!admit_with_rate(builder, source, name)) return NULL;
    const double rate = source->facts->rate, butterworth = sqrt(0.5);
    if (!(hertz > 0 && hertz < rate / 2)) {
        return pp_builder_fail(builder, PP_ERROR_CHAIN, "f",
                               "f must be above 0 and below %g Hz, which is half the rate here",
                               rate / 2);
    }
    if (!(q >= 0 && isfinite(q))) {
        return pp_builder_fail(builder, PP_ERROR_CHAIN, "q",
                               "q must be finite and above 0, such as 0.707");
    }
    const double k = prewarped(hertz, rate);
    const quadratic zeros = is_low ? scaled(zeros_at_nyquist, k * k) : zeros_at_dc;
    const pp_biquad usual = ratio_of(zeros, resonance(k, butterworth));
    const pp_biquad biquad = q == 0 ? usual : ratio_of(zeros, resonance(k, q));
    if (is_stable(&biquad)) return pp_cascade_add(builder, source, name, &biquad, 1);
    if (is_stable(&usual)) {
        return pp_builder_fail(builder, PP_ERROR_CHAIN, "q",
                               "with this q, rounding puts a pole on the unit circle; use one "
                               "nearer to 1");
    }
    return pp_builder_fail(builder, PP_ERROR_CHAIN, "f",
                           "with this f, rounding puts a pole on the unit circle; keep further "
                           "from 0 and from %g Hz, or lower the rate with a stride",
                           rate / 2);
}

const pp_wire *pp_add_lowpass(pp_builder *builder, const pp_wire *source, double hertz, double q) {
    return add_low_or_high_pass(builder, source, true, hertz, q);
}

const pp_wire *pp_add_highpass(pp_builder *builder, const pp_wire *source, double hertz, double q) {
    return add_low_or_high_pass(builder, source, false, hertz, q);
}

/* Weightings */

static const double k_shelf_hertz = 1681.974450955533, a_unity_hertz = 1000;

/* BS.1770 tabulates a shelf and a high-pass at 48 kHz. These analogue filters give its numbers. */
static size_t design_k(pp_biquad *biquads, double rate) {
    const double k = prewarped(k_shelf_hertz, rate), q = 0.7071752369554196;
    const double treble = pow(10, 3.999843853973347 / 20);
    const double middle = pow(treble, 0.4996667741545416) * k / q;
    const quadratic shelf = {treble + middle + k * k, 2 * (k * k - treble),
                             treble - middle + k * k};
    biquads[0] = ratio_of(shelf, resonance(k, q));
    const quadratic poles = resonance(prewarped(38.13547087602444, rate), 0.5003270373238773);
    biquads[1] = ratio_of(scaled(zeros_at_dc, poles.c0), poles);
    return 2;
}

/* The bilinear transform of two real poles, with no prewarping. */
static quadratic real_poles(double first_hertz, double second_hertz, double rate) {
    const double u = pi * first_hertz / rate, v = pi * second_hertz / rate;
    const double first = (1 - u) / (1 + u), second = (1 - v) / (1 + v);
    return (quadratic){1, -(first + second), first * second};
}

static double magnitude_at(quadratic p, double angle) {
    return hypot((p.c0 + p.c2) * cos(angle) + p.c1, (p.c0 - p.c2) * sin(angle));
}

static size_t design_a(pp_biquad *biquads, double rate) {
    const quadratic zeros[] = {zeros_at_dc, zeros_at_dc, zeros_at_nyquist};
    const quadratic poles[] = {real_poles(20.598997, 20.598997, rate),
                               real_poles(107.65265, 737.86223, rate),
                               real_poles(12194.217, 12194.217, rate)};
    const double angle = 2 * pi * a_unity_hertz / rate;
    for (size_t i = 0; i < 3; i++) {
        const double gain = magnitude_at(zeros[i], angle) / magnitude_at(poles[i], angle);
        biquads[i] = ratio_of(scaled(zeros[i], 1 / gain), poles[i]);
    }
    return 3;
}

const pp_wire *pp_add_weight(pp_builder *builder, const pp_wire *source, pp_weight_curve curve) {
    if (!admit_with_rate(builder, source, "weight")) return NULL;
    if (curve != PP_WEIGHT_K && curve != PP_WEIGHT_A) {
        return pp_builder_fail(builder, PP_ERROR_ARGUMENT, "curve",
                               "%d is no curve; use PP_WEIGHT_K or PP_WEIGHT_A", (int)curve);
    }
    const bool is_k = curve == PP_WEIGHT_K;
    const double rate = source->facts->rate;
    const double least_rate = 2 * (is_k ? k_shelf_hertz : a_unity_hertz);
    if (rate <= least_rate) {
        return pp_builder_fail(builder, PP_ERROR_CHAIN, "curve",
                               "this curve needs a rate above %.0f Hz, and the rate here is %g Hz; "
                               "put weight before any stride, or resample the input",
                               least_rate, rate);
    }
    pp_biquad biquads[PP_MOST_BIQUADS];
    const size_t count = is_k ? design_k(biquads, rate) : design_a(biquads, rate);
    for (size_t i = 0; i < count; i++) {
        if (is_stable(&biquads[i])) continue;
        return pp_builder_fail(builder, PP_ERROR_CHAIN, "curve",
                               "at %g Hz, rounding puts a pole of this curve on the unit circle; "
                               "use a rate that sound has, such as 48000",
                               rate);
    }
    return pp_cascade_add(builder, source, is_k ? "K-weighting" : "A-weighting", biquads, count);
}
