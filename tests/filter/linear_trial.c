#include "filter/linear_trial.h"

#include "oracle/guarded.h"
#include "oracle/trial.h"

#include <math.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>

#define REQUIRE(c, condition)                                                                      \
    do {                                                                                           \
        if (!(condition))                                                                          \
            ck_abort_msg("seed %d, '%.200s': %s", (c)->seed, (c)->chain, #condition);              \
    } while (0)

linear_case *case_create(int number) {
    const int seed = (int)seed_of_case(number);
    linear_case *c = allocate(1, sizeof *c);
    *c = (linear_case){.seed = seed, .dice = dice_from_seed((uint64_t)seed), .frame_cells = 1};
    c->input.dtype = chance(&c->dice, 60) ? PP_F32 : PP_F64;
    c->input.rate = 48000;
    return c;
}

void case_free(linear_case *c) {
    free(c->signal);
    free(c);
}

void case_add_axis(linear_case *c, int64_t cells) {
    c->input.shape[c->input.rank++] = cells;
    c->frame_cells *= (size_t)cells;
}

void case_write(linear_case *c, const char *format, ...) {
    const size_t used = strlen(c->chain);
    va_list values;
    va_start(values, format);
    vsnprintf(c->chain + used, sizeof c->chain - used, format, values);
    va_end(values);
}

double case_draw_number(linear_case *c) {
    return ldexp((double)roll(&c->dice, -(INT64_C(1) << 53), INT64_C(1) << 53), -53);
}

void case_draw_signal(linear_case *c, int64_t frames) {
    c->input.has_length = true;
    c->input.length = frames;
    c->signal = allocate(frames, c->frame_cells * pp_dtype_bytes(c->input.dtype));
    for (size_t i = 0; i < (size_t)frames * c->frame_cells; i++)
        case_set_cell(c, i, case_draw_number(c));
}

static double cell_of(const linear_case *c, const void *cells, size_t index) {
    return c->input.dtype == PP_F32 ? ((const float *)cells)[index]
                                    : ((const double *)cells)[index];
}

long double case_cell(const linear_case *c, size_t index) {
    return cell_of(c, c->signal, index);
}

void case_set_cell(linear_case *c, size_t index, double value) {
    if (c->input.dtype == PP_F32) {
        ((float *)c->signal)[index] = (float)value;
    } else {
        ((double *)c->signal)[index] = value;
    }
}

long double case_sum_bound(const linear_case *c) {
    return c->input.dtype == PP_F32 ? 4e-6L : 1e-12L;
}

static pp_plan *draw_plan(linear_case *c, pp_isa isa) {
    pp_input input = c->input;
    input.pulse = roll_size(&c->dice, 1, 2048);
    const pp_options options = {
        .isa = isa, .clocked = chance(&c->dice, 30), .workers = (int)roll(&c->dice, 1, 3)};
    pp_builder *builder = NULL;
    const pp_wire *output = NULL;
    pp_plan *plan = NULL;
    REQUIRE(c, !pp_builder_create(&input, &options, &builder, NULL));
    force_planner(builder, (struct forcing){.band_rows = PICK(&c->dice, int, 0, 0, 1, 2, 5)});
    REQUIRE(c, !pp_builder_parse(builder, pp_builder_input(builder), c->chain, &output, NULL));
    REQUIRE(c, !pp_builder_finish(builder, output, &plan, NULL));
    pp_stage_info stage;
    for (int i = 0; pp_plan_stage(plan, i, &stage) == PP_OK; i++)
        c->is_banded |= stage.band_rows > 0;
    return plan;
}

/* A stream in dirty memory that faults past its end. */
static pp_stream *place_stream(linear_case *c, const pp_plan *plan, guarded *memory) {
    const size_t bytes = pp_plan_describe(plan)->state_bytes;
    pp_stream *stream = NULL;
    REQUIRE(c, !pp_stream_init(plan, memset(guarded_place_at_end(memory, bytes), 0xff, bytes),
                               bytes, &stream));
    return stream;
}

/* Feeds the signal in random pieces, after a false start, and changes streams on the way. */
static size_t feed(linear_case *c, const pp_plan *plan, char *out, size_t room) {
    static guarded states[2], input;
    const pp_plan_info *info = pp_plan_describe(plan);
    const size_t frames = (size_t)c->input.length, in_bytes = info->input.frame_bytes;
    const char *signal =
        memcpy(guarded_place_at_end(&input, frames * in_bytes), c->signal, frames * in_bytes);
    const int64_t most = roll_size(&c->dice, 1 + c->input.length / 500, c->input.length + 1);
    pp_stream *stream = place_stream(c, plan, &states[0]);
    size_t given = 0, produced = 0, moves = 0;
    REQUIRE(c, !pp_stream_push(stream, signal, frames / 3, out, room, &produced));
    REQUIRE(c, !pp_stream_reset(stream));
    for (size_t at = 0, count; at < frames; at += count, given += produced) {
        count = (size_t)roll(&c->dice, 0, most);
        if (count > frames - at) count = frames - at;
        const int64_t due = pp_stream_push_count(stream, count);
        REQUIRE(c,
                !pp_stream_push(stream, signal + at * in_bytes, count,
                                out + given * info->output.frame_bytes, room - given, &produced));
        REQUIRE(c, produced == (size_t)due);
        if (info->clocked)
            REQUIRE(c, given + produced == (at + count) / (size_t)info->output.stride);
        if (!chance(&c->dice, 3)) continue;
        pp_stream *copy = place_stream(c, plan, &states[++moves % 2]);
        REQUIRE(c, !pp_stream_copy(copy, stream));
        stream = copy;
    }
    for (; given < room; given += produced) {
        const size_t some = (size_t)roll_size(&c->dice, 1, (int64_t)(room - given));
        REQUIRE(c,
                !pp_stream_flush(stream, out + given * info->output.frame_bytes, some, &produced));
        if (produced == 0) break;
    }
    REQUIRE(c, pp_stream_flush_count(stream) == 0);
    return given;
}

static void try_isa(linear_case *c, pp_isa isa, const struct outcome *at_once, size_t count) {
    static guarded output;
    pp_plan *plan = draw_plan(c, isa);
    const pp_plan_info *info = pp_plan_describe(plan);
    const size_t zeros = info->clocked ? (size_t)info->delay : 0, room = zeros + at_once->frames;
    char *out = (char *)guarded_place_at_end(&output, room * info->output.frame_bytes);
    REQUIRE(c, feed(c, plan, out, room) == room);
    for (size_t i = 0; i < count; i++) {
        const double found = cell_of(c, out + zeros * info->output.frame_bytes, i);
        const double first = cell_of(c, at_once->values, i);
        REQUIRE(c,
                isnan(first) ? isnan(found) : found == first && signbit(found) == signbit(first));
    }
    pp_plan_destroy(plan);
}

void case_try(linear_case *c, const exact_cell *exact, size_t count) {
    pp_plan *plan = plan_or_fail(c->chain, &c->input, NULL);
    struct outcome at_once = run_in_pulses(plan, c->signal, (size_t)c->input.length, SIZE_MAX);
    REQUIRE(c, at_once.frames * (size_t)pp_plan_describe(plan)->output.frame_cells == count);
    REQUIRE(c, pp_plan_describe(plan)->output.length == (int64_t)at_once.frames);
    for (size_t i = 0; i < count; i++) {
        const long double found = cell_of(c, at_once.values, i), value = exact[i].value;
        if (isfinite(value) ? fabsl(found - value) <= exact[i].tolerance
                            : found == value || (isnan(found) && isnan(value)))
            continue;
        ck_abort_msg("seed %d, '%.200s': cell %zu is %.17Lg, not %.17Lg within %Lg", c->seed,
                     c->chain, i, found, value, exact[i].tolerance);
    }
    for (int isa = PP_ISA_C; isa <= PP_ISA_NEON; isa++) {
        if (pp_isa_resolve((pp_isa)isa) == (pp_isa)isa) try_isa(c, (pp_isa)isa, &at_once, count);
    }
    outcome_free(&at_once);
    pp_plan_destroy(plan);
}
