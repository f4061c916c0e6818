/* The recursive filters, against analogue prototypes that are transformed and run in long double.
 */
#include "filter/linear_trial.h"
#include "oracle/oracle.h"

#include <complex.h>
#include <fenv.h>
#include <math.h>

static const long double pi = 3.14159265358979323846264L;

typedef struct section {
    long double b[3], a[3];
} section;

typedef struct design {
    int count;
    section sections[3];
} design;

/* Each polynomial is in s / (2 rate), with its highest power first. */
static void add_analogue(design *d, section analogue) {
    section *digital = &d->sections[d->count++];
    for (int side = 0; side < 2; side++) {
        const long double *s = side ? analogue.a : analogue.b;
        long double *z = side ? digital->a : digital->b;
        z[0] = s[0] + s[1] + s[2];
        z[1] = 2 * (s[2] - s[0]);
        z[2] = s[0] - s[1] + s[2];
    }
}

static design second_order(linear_case *c, bool is_low, double hertz, double q) {
    const long double w = tanl(pi * hertz / c->input.rate);
    design d = {0};
    add_analogue(&d, (section){{!is_low, 0, is_low ? w * w : 0}, {1, w / q, w * w}});
    case_write(c, "%s f=%.17g q=%.17g", is_low ? "lowpass" : "highpass", hertz, q);
    return d;
}

static design k_weighting(linear_case *c) {
    const long double w = tanl(pi * 1681.974450955533L / c->input.rate), q = 0.7071752369554196L;
    const long double v = tanl(pi * 38.13547087602444L / c->input.rate), p = 0.5003270373238773L;
    const long double gain = powl(10, 3.999843853973347L / 20);
    design d = {0};
    add_analogue(
        &d, (section){{gain, powl(gain, 0.4996667741545416L) * w / q, w * w}, {1, w / q, w * w}});
    add_analogue(&d, (section){{1 + v / p + v * v, 0, 0}, {1, v / p, v * v}});
    case_write(c, "weight curve=k");
    return d;
}

static design a_weighting(linear_case *c) {
    const long double unit = pi / c->input.rate, low = 20.598997L * unit, high = 12194.217L * unit;
    const long double u = 107.65265L * unit, v = 737.86223L * unit;
    const long double complex s = I * tanl(1000 * unit);
    const long double gain = cabsl(
        s * s * s * s / ((s + low) * (s + low) * (s + u) * (s + v) * (s + high) * (s + high)));
    design d = {0};
    add_analogue(&d, (section){{1 / gain, 0, 0}, {1, 2 * low, low * low}});
    add_analogue(&d, (section){{1, 0, 0}, {1, u + v, u * v}});
    add_analogue(&d, (section){{0, 0, 1}, {1, 2 * high, high * high}});
    case_write(c, "weight curve=a");
    return d;
}

static design random_biquad(linear_case *c) {
    const double a0 = PICK(&c->dice, double, 1, 1, -3), a2 = 0.999 * case_draw_number(c);
    const double a[] = {a0, a0 * 0.999 * (1 + a2) * case_draw_number(c), a0 * a2};
    double b[3];
    for (int i = 0; i < 3; i++)
        b[i] = chance(&c->dice, 20) ? 0 : case_draw_number(c);
    case_write(c, "biquad b=%.17g,%.17g,%.17g a=%.17g,%.17g,%.17g", b[0], b[1], b[2], a[0], a[1],
               a[2]);
    return (design){1, {{{b[0], b[1], b[2]}, {a[0], a[1], a[2]}}}};
}

static design draw_design(linear_case *c) {
    c->input.rate = PICK(&c->dice, double, 8000, 44100, 48000, 192000);
    const int64_t kind = roll(&c->dice, 0, 4);
    if (kind > 1) return kind == 2 ? k_weighting(c) : kind == 3 ? a_weighting(c) : random_biquad(c);
    const double hertz = (double)roll_size(&c->dice, 5, (int64_t)c->input.rate / 2 - 5);
    return second_order(c, kind, hertz, PICK(&c->dice, double, 0.1, 0.5, 0.707, 4, 30));
}

/* In the transposed direct form II, a cell at a time. */
static void try_design(linear_case *c, const design *d) {
    const size_t cells = (size_t)c->input.length * c->frame_cells;
    const long double bound = c->input.dtype == PP_F32 ? 1e-6L : 1e-7L;
    exact_cell *exact = allocate((int64_t)cells, sizeof *exact);
    for (size_t channel = 0; channel < c->frame_cells; channel++) {
        long double state[3][2] = {{0}}, largest = 0;
        for (size_t at = channel; at < cells; at += c->frame_cells) {
            const long double input = case_cell(c, at);
            long double x = input;
            for (int i = 0; isfinite(input) && i < d->count; i++) {
                const section *s = &d->sections[i];
                const long double y = (s->b[0] * x + state[i][0]) / s->a[0];
                state[i][0] = s->b[1] * x - s->a[1] * y + state[i][1];
                state[i][1] = s->b[2] * x - s->a[2] * y;
                x = y;
            }
            if (isfinite(input)) largest = fmaxl(largest, fmaxl(fabsl(input), fabsl(x)));
            exact[at] = (exact_cell){x, bound * largest};
        }
    }
    case_try(c, exact, cells);
    free(exact);
}

START_TEST(any_filter_on_any_frame_with_gaps_and_silences) {
    bool has_bands = false;
    for (int number = 0; number < scaled_cases(300) || !has_bands; number++) {
        linear_case *c = case_create(number);
        struct dice *dice = &c->dice;
        for (int64_t axes = roll(dice, 0, 2); axes; axes--)
            case_add_axis(c, roll_size(dice, 1, c->input.rank ? 7 : 19));
        case_draw_signal(c, roll_size(dice, 1, 1500) - 1);
        const int64_t cells = c->input.length * (int64_t)c->frame_cells;
        const double scale =
            PICK(dice, double, 1, 1, 1e20, c->input.dtype == PP_F32 ? 1e-30 : 1e-280);
        const int64_t silent = roll(dice, 0, 2 * cells),
                      heard_again = silent + roll(dice, 0, cells);
        const int gaps = PICK(dice, int, 0, 0, 1, 40);
        for (int64_t i = 0; i < cells; i++) {
            double x = i < silent || i >= heard_again ? scale * (double)case_cell(c, (size_t)i) : 0;
            if (chance(dice, gaps)) x = PICK(dice, double, NAN, INFINITY, -INFINITY);
            case_set_cell(c, (size_t)i, x);
        }
        const design d = draw_design(c);
        if (chance(dice, 50)) case_write(c, " | mul 1");
        try_design(c, &d);
        has_bands |= c->is_banded;
        case_free(c);
        if (number > scaled_cases(300) + 300) ck_abort_msg("no filter ran in bands");
    }
}
END_TEST

/* The cells are a constant, a tone at the corner, and noise on an offset. */
START_TEST(poles_at_5_hz_and_192_khz_keep_the_bound) {
    linear_case *c = case_create(_i);
    c->input.dtype = _i < 6 ? PP_F64 : PP_F32;
    c->input.rate = 192000;
    case_add_axis(c, 3);
    case_draw_signal(c, 120000);
    for (size_t t = 0; t < (size_t)c->input.length; t++) {
        case_set_cell(c, 3 * t, 0.7);
        case_set_cell(c, 3 * t + 1, sin(2 * M_PI * 5 * (double)t / 192000));
        case_set_cell(c, 3 * t + 2, 1 + (double)case_cell(c, 3 * t + 2) / 100);
    }
    const design d = second_order(c, _i % 2, 5, (double[]){0.707, 0.5, 4}[_i / 2 % 3]);
    try_design(c, &d);
    case_free(c);
}
END_TEST

static const char *const fading[] = {
    "weight curve=k",   "weight curve=a", "lowpass f=100 q=3",    "lowpass f=15000",
    "highpass f=23900", "highpass f=50",  "biquad b=1 a=1,0.995", "biquad b=1,-1 a=1,-0.9"};

/* A subnormal number is what would be slow, and making one raises the underflow flag. */
START_TEST(silence_ends_in_zeros_with_no_subnormal_on_the_way) {
    enum { FRAMES = 48000, LOUD = 1000 };
    static double signal[FRAMES];
    const pp_input input = {.dtype = PP_F64, .rate = 48000};
    for (int t = 0; t < LOUD; t++)
        signal[t] = sin(t * t);
    pp_plan *plan = plan_or_fail(fading[_i], &input, NULL);
    feclearexcept(FE_ALL_EXCEPT);
    struct outcome outcome = run_in_pulses(plan, signal, FRAMES, 480);
    ck_assert(!fetestexcept(FE_UNDERFLOW));
    const double *y = outcome.values;
    ck_assert(y[LOUD] != 0);
    for (int t = FRAMES - 1000; t < FRAMES; t++) {
        if (y[t] != 0) ck_abort_msg("%s gives %g at %d", fading[_i], y[t], t);
    }
    outcome_free(&outcome);
    pp_plan_destroy(plan);
}
END_TEST

START_TEST(a_filter_that_has_overflowed_starts_again) {
    double signal[400] = {1e308, 1e308, [300] = 1};
    pp_plan *plan = plan_or_fail("biquad b=2 a=1,-0.5", &(pp_input){.dtype = PP_F64}, NULL);
    struct outcome outcome = run_in_pulses(plan, signal, 400, 7);
    const double *y = outcome.values;
    ck_assert(isinf(y[0]) && y[299] == 0 && y[300] == 2 && y[301] == 1);
    outcome_free(&outcome);
    pp_plan_destroy(plan);
}
END_TEST

Suite *test_suite(void) {
    Suite *suite = suite_create("recursive filters");
    TCase *tests = tcase_create("recursive");
    tcase_add_test(tests, any_filter_on_any_frame_with_gaps_and_silences);
    tcase_add_loop_test(tests, poles_at_5_hz_and_192_khz_keep_the_bound, 0,
                        test_scale() < 1 ? 1 : 8);
    tcase_add_loop_test(tests, silence_ends_in_zeros_with_no_subnormal_on_the_way, 0,
                        COUNT_OF(fading));
    tcase_add_test(tests, a_filter_that_has_overflowed_starts_again);
    suite_add_tcase(suite, tests);
    return suite;
}
