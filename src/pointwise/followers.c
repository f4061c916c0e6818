/** Followers: stages whose every cell keeps a level. */
#include "pointwise/followers.h"

#include <float.h>
#include <math.h>
#include <string.h>

#include "core/copy.h"
#include "pointwise/knob.h"
#include "pointwise/map_node.h"
#include "pointwise/pixels.h"
#include "pulse/lower.h"

/* From here on, a frame's last, partial vector matters little. */
enum { WIDE_FRAME_CELLS = 64 };

/* Each frame rounds an f32 level by up to 2^-24 of the input, and forgets the factor's share of
 * earlier errors. So from this factor up they add to under 2^-14, which is within smooth's bound.
 */
#define LEAST_F32_FACTOR 0x1p-10

typedef struct follower_node {
    pp_node node;
    pp_knob up, down;   /* decay's factor is both */
    double first_level; /* a value of the stream's type; NaN for the first finite cell */
    bool decays;
} follower_node;

/* Whether the levels must be f64 though the cells are not. A factor of 0 rounds nothing. */
static bool is_slow(const follower_node *follower, pp_follower factors) {
    return follower->node.facts->dtype == PP_F32 && !follower->decays &&
           ((factors.up > 0 && factors.up < LEAST_F32_FACTOR) ||
            (factors.down > 0 && factors.down < LEAST_F32_FACTOR));
}

static pp_follower numbers_of(const follower_node *follower) {
    return (pp_follower){.up = follower->up.number, .down = follower->down.number};
}

static pp_dtype level_dtype(const follower_node *follower, bool slow) {
    return slow ? PP_F64 : follower->node.facts->dtype;
}

static void fill_levels(char *levels, size_t cells, const follower_node *follower, bool slow) {
    const pp_dtype dtype = level_dtype(follower, slow);
    double cell;
    pp_store_number(&cell, dtype, follower->first_level);
    pp_fill(levels, cells * pp_dtype_bytes(dtype), &cell, pp_dtype_bytes(dtype));
}

/* `host` is the follower, or the cast to pixels that has absorbed it. */
static pp_follow_kernel *kernel_for(const pp_builder *builder, const pp_node *host,
                                    const follower_node *follower, bool slow) {
    const pp_dtype dtype = host->facts->dtype;
    const pp_isa isa = builder->plan.info.isa;
    if (PP_SHORTCUTS && !follower->decays && host->facts->frame_cells >= WIDE_FRAME_CELLS) {
        const pp_pixel_kernels *pixels = PP_TABLE_FOR(pp_pixel_kernels, isa);
        pp_follow_kernel *wide = (slow ? pixels->slow_smooth : pixels->smooth)[dtype];
        if (wide) return wide;
    }
    const pp_type_kernels *kernels = pp_type_kernels_for(dtype, isa);
    return follower->decays ? kernels->decay : slow ? kernels->slow_smooth : kernels->smooth;
}

/* With numbers, and a level to start from */

/* Its history is a frame of levels. */
typedef struct fixed_step {
    pp_step step;
    const follower_node *follower;
    pp_follow_kernel *kernel;
    pp_follower factors;
    size_t frame_cells;
} fixed_step;

static void reset_fixed(const pp_step *step, char *history) {
    const fixed_step *self = (const fixed_step *)step;
    fill_levels(history, self->frame_cells, self->follower, is_slow(self->follower, self->factors));
}

static void process_fixed(const pp_step *step, char *history, char *scratch, pp_pulse *pulses) {
    const fixed_step *self = (const fixed_step *)step;
    const pp_pulse *in = pp_input_of(step, pulses, 0);
    pp_pulse *out = pp_output_of(step, pulses);
    (void)scratch;
    out->frames = in->frames;
    self->kernel(out->buffer, in->data, in->frames, self->frame_cells, history, &self->factors);
}

static pp_step *create_fixed(pp_builder *builder, const pp_node *host,
                             const follower_node *follower) {
    static const pp_step_kind kind = {.reset = reset_fixed};
    fixed_step *self = pp_step_create(builder, sizeof *self, host);
    if (!self) return NULL;
    self->step.kind = &kind;
    self->step.process = process_fixed;
    self->follower = follower;
    self->factors = numbers_of(follower);
    const bool slow = is_slow(follower, self->factors);
    self->kernel = kernel_for(builder, host, follower, slow);
    self->frame_cells = (size_t)host->facts->frame_cells;
    pp_reserve(&self->step.history_layout, host->facts->frame_cells,
               pp_dtype_bytes(level_dtype(follower, slow)));
    return &self->step;
}

static pp_step *lower_fixed(pp_builder *builder, pp_node *node) {
    return create_fixed(builder, node, (const follower_node *)node);
}

static const pp_operation fixed = {
    .kind = "Follow", .reads_rows = pp_row_by_row, .lower = lower_fixed};

/* With params, or from the first cell. The levels change type whenever the factors call for it, so
 * a param at rest has the bits and the speed of its number. */

typedef struct tuned_step {
    pp_step step;
    const follower_node *follower;
    pp_follow_kernel *kernels[2]; /* by whether the factors are slow */
    pp_map_kernel *pixels_to_f32; /* NULL if the cells are floats */
    size_t frame_cells, levels;
} tuned_step;

/* The levels come after it. */
typedef struct tuning {
    int64_t position;
    pp_follower asked, factors; /* the knobs' values, and what those come to */
    bool is_slow, awaits_first;
} tuning;

static void reset_tuned(const pp_step *step, char *history) {
    const tuned_step *self = (const tuned_step *)step;
    const follower_node *follower = self->follower;
    *(tuning *)history =
        (tuning){.asked = {.up = NAN, .down = NAN},
                 .awaits_first = !follower->decays && isnan(follower->first_level)};
    fill_levels(history + self->levels, self->frame_cells, follower, false);
}

static double float_at(const char *cells, size_t index, pp_dtype dtype) {
    return dtype == PP_F32 ? (double)((const float *)cells)[index] : ((const double *)cells)[index];
}

static void set_float(char *cells, size_t index, pp_dtype dtype, double value) {
    if (dtype == PP_F32) {
        ((float *)cells)[index] = (float)value;
    } else {
        ((double *)cells)[index] = value;
    }
}

/* Sets each level that is still NaN to its first finite cell in the pulse. The cells before that
 * one pass whatever the level is. Says whether any level is left. */
static bool start_levels(const tuned_step *self, char *levels, bool slow, const pp_pulse *in) {
    if (self->pixels_to_f32) {
        self->pixels_to_f32(levels, in->data, self->frame_cells, NULL);
        return false;
    }
    const pp_dtype cell_type = level_dtype(self->follower, false);
    const pp_dtype level_type = level_dtype(self->follower, slow);
    bool is_any_left = false;
    for (size_t i = 0; i < self->frame_cells; i++) {
        double level = float_at(levels, i, level_type);
        if (!isnan(level)) continue;
        for (size_t frame = 0; frame < in->frames && !isfinite(level); frame++)
            level = float_at(in->data, frame * self->frame_cells + i, cell_type);
        if (isfinite(level)) set_float(levels, i, level_type, level);
        is_any_left |= !isfinite(level);
    }
    return is_any_left;
}

/* In place, in the direction that reads each level before it is overwritten. */
static void convert_levels(char *levels, size_t cells, bool to_slow) {
    for (size_t done = 0; done < cells; done++) {
        const size_t i = to_slow ? cells - 1 - done : done;
        set_float(levels, i, to_slow ? PP_F64 : PP_F32,
                  float_at(levels, i, to_slow ? PP_F32 : PP_F64));
    }
}

static double factor_of(const follower_node *follower, const pp_knob *knob, double value) {
    return knob->is_duration ? pp_factor_of_time(value, follower->node.facts->rate)
                             : pp_nearest_factor(value);
}

static void retune(const tuned_step *self, tuning *now, pp_follower asked) {
    const follower_node *follower = self->follower;
    if (asked.up != now->asked.up) now->factors.up = factor_of(follower, &follower->up, asked.up);
    if (follower->down.input && follower->down.input == follower->up.input) {
        now->factors.down = now->factors.up;
    } else if (asked.down != now->asked.down) {
        now->factors.down = factor_of(follower, &follower->down, asked.down);
    }
    now->asked = asked;
    if (is_slow(follower, now->factors) == now->is_slow) return;
    now->is_slow = !now->is_slow;
    convert_levels((char *)now + self->levels, self->frame_cells, now->is_slow);
}

static void process_tuned(const pp_step *step, char *history, char *scratch, pp_pulse *pulses) {
    const tuned_step *self = (const tuned_step *)step;
    const pp_pulse *in = pp_input_of(step, pulses, 0);
    pp_pulse *out = pp_output_of(step, pulses);
    tuning *now = (tuning *)history;
    char *levels = history + self->levels;
    const int64_t start = now->position, end = start + (int64_t)in->frames;
    (void)scratch;
    now->position = end;
    out->frames = in->frames;
    if (now->awaits_first && in->frames)
        now->awaits_first = start_levels(self, levels, now->is_slow, in);
    for (int64_t from = start, to; from < end; from = to) {
        to = end;
        const double up = pp_knob_at(&self->follower->up, step, pulses, from, &to);
        const double down = pp_knob_at(&self->follower->down, step, pulses, from, &to);
        if (up != now->asked.up || down != now->asked.down)
            retune(self, now, (pp_follower){.up = up, .down = down});
        const size_t done = (size_t)(from - start) * step->frame_bytes;
        self->kernels[now->is_slow](out->buffer + done, in->data + done, (size_t)(to - from),
                                    self->frame_cells, levels, &now->factors);
    }
}

static pp_step *create_tuned(pp_builder *builder, const pp_node *host,
                             const follower_node *follower) {
    static const pp_step_kind kind = {.reset = reset_tuned};
    tuned_step *self = pp_step_create(builder, sizeof *self, host);
    if (!self) return NULL;
    const pp_follower slowest = {.up = follower->up.input ? DBL_MIN : follower->up.number,
                                 .down = follower->down.input ? DBL_MIN : follower->down.number};
    const bool can_be_slow = is_slow(follower, slowest);
    self->step.kind = &kind;
    self->step.process = process_tuned;
    self->follower = follower;
    self->kernels[0] = kernel_for(builder, host, follower, false);
    self->kernels[1] = kernel_for(builder, host, follower, can_be_slow);
    if (host != &follower->node)
        self->pixels_to_f32 = pp_cast_kernel(host->facts->dtype, PP_F32, builder->plan.info.isa);
    self->frame_cells = (size_t)host->facts->frame_cells;
    pp_reserve(&self->step.history_layout, 1, sizeof(tuning));
    self->levels = pp_reserve(&self->step.history_layout, host->facts->frame_cells,
                              pp_dtype_bytes(level_dtype(follower, can_be_slow)));
    return &self->step;
}

static pp_step *lower_tuned(pp_builder *builder, pp_node *node) {
    return create_tuned(builder, node, (const follower_node *)node);
}

static const pp_operation tuned = {
    .kind = "Follow", .reads_rows = pp_row_by_row, .lower = lower_tuned};

/* Between casts from and to pixels */

/* By the row, so that the answer is the same for a band. */
static bool has_wide_rows(const pp_facts *facts) {
    return facts->rank > 1 && facts->frame_cells / facts->shape[0] >= WIDE_FRAME_CELLS;
}

static bool starts_out_of_range(const follower_node *follower, pp_dtype pixels) {
    return follower->first_level < 0 ||
           follower->first_level > (pixels == PP_U8 ? UINT8_MAX : UINT16_MAX);
}

const pp_node *pp_smoothed_pixels(const pp_builder *builder, const pp_node *host) {
    const pp_node *smooth = pp_map_cast_source(host);
    if (!smooth || (smooth->operation != &fixed && smooth->operation != &tuned)) return NULL;
    const follower_node *follower = (const follower_node *)smooth;
    if (follower->decays || smooth->facts->dtype != PP_F32) return NULL;
    const pp_node *cast = smooth->inputs[0], *pixels = pp_map_cast_source(cast);
    const pp_dtype dtype = host->facts->dtype;
    const bool is_alone = smooth->readers == 1 && cast->readers == 1;
    return pixels && pixels->facts->dtype == dtype && is_alone &&
                   PP_TABLE_FOR(pp_pixel_kernels, builder->plan.info.isa)->smooth[dtype] &&
                   has_wide_rows(host->facts) && !starts_out_of_range(follower, dtype)
               ? pixels
               : NULL;
}

pp_step *pp_smoothed_pixels_lower(pp_builder *builder, pp_node *host) {
    pp_node *smooth = host->inputs[0];
    host->method = smooth->method = smooth->inputs[0]->method = "fused";
    return (smooth->operation == &fixed ? create_fixed : create_tuned)(
        builder, host, (const follower_node *)smooth);
}

/* Adding */

static bool check_factor(pp_builder *builder, double factor, const char *argument) {
    return (factor >= 0 && factor <= 1) ||
           pp_builder_fail(builder, PP_ERROR_CHAIN, argument,
                           "a follower's factor must be from 0 to 1");
}

static const pp_operand *factor_operand(pp_builder *builder, const pp_node *source,
                                        const pp_wire *wire, const char *argument,
                                        bool takes_duration) {
    const pp_operand *factor = pp_knob_operand(builder, source, wire, argument, takes_duration);
    if (!factor || factor->param >= 0) return factor;
    return check_factor(builder, factor->number.value, argument) ? factor : NULL;
}

static bool check_init(pp_builder *builder, const pp_node *source, double init) {
    return (isfinite(init) && (source->facts->dtype != PP_F32 || fabs(init) <= FLT_MAX)) ||
           pp_builder_fail(builder, PP_ERROR_CHAIN, "init",
                           "smooth must start from a level that is finite in the stream's type");
}

static follower_node *open_follower(pp_builder *builder, const pp_operation *operation,
                                    const pp_node *source, bool decays, double first_level) {
    follower_node *follower =
        pp_node_open(builder, sizeof *follower, operation, source, decays ? "decay" : "smooth");
    if (!follower) return NULL;
    follower->decays = decays;
    follower->first_level =
        source->facts->dtype == PP_F32 ? (double)(float)first_level : first_level;
    return follower;
}

static const pp_node *add_fixed(pp_builder *builder, const pp_node *source, bool decays,
                                pp_follower factors, double first_level) {
    follower_node *follower = open_follower(builder, &fixed, source, decays, first_level);
    if (!follower) return NULL;
    follower->up.number = factors.up;
    follower->down.number = factors.down;
    return pp_node_close(builder, &follower->node);
}

static const pp_node *add_follower(pp_builder *builder, const pp_node *source, bool decays,
                                   const pp_operand *up, const pp_operand *down,
                                   double first_level) {
    const bool is_fixed = up->param < 0 && down->param < 0 && (decays || !isnan(first_level));
    follower_node *follower =
        open_follower(builder, is_fixed ? &fixed : &tuned, source, decays, first_level);
    if (!follower) return NULL;
    follower->up = pp_knob_attach(&follower->node, up);
    follower->down = pp_knob_attach(&follower->node, down);
    return pp_node_close(builder, &follower->node);
}

/* The two calls that take plain numbers reach no code for params, which firmware then leaves out.
 */

const pp_wire *pp_add_smooth(pp_builder *builder, const pp_wire *source, double up, double down,
                             double init) {
    if (!pp_builder_admit_f32_or_f64(builder, source, "smooth") ||
        !check_factor(builder, up, "up") || !check_factor(builder, down, "down") ||
        !check_init(builder, source, init))
        return NULL;
    return add_fixed(builder, source, false, (pp_follower){.up = up, .down = down}, init);
}

const pp_wire *pp_add_decay(pp_builder *builder, const pp_wire *source, double by) {
    if (!pp_builder_admit_f32_or_f64(builder, source, "decay") || !check_factor(builder, by, "by"))
        return NULL;
    return add_fixed(builder, source, true, (pp_follower){.up = by, .down = by}, NAN);
}

const pp_wire *pp_add_smooth_with(pp_builder *builder, const pp_wire *source,
                                  const pp_smooth *smooth) {
    if (!pp_builder_admit_f32_or_f64(builder, source, "smooth") ||
        !pp_builder_check_struct(builder, smooth))
        return NULL;
    const pp_operand *up = factor_operand(builder, source, smooth->up, "up", true);
    const pp_operand *down =
        smooth->down ? factor_operand(builder, source, smooth->down, "down", true) : up;
    if (!up || !down || !check_init(builder, source, smooth->init)) return NULL;
    return add_follower(builder, source, false, up, down,
                        smooth->starts_at_first ? (double)NAN : smooth->init);
}

const pp_wire *pp_add_decay_with(pp_builder *builder, const pp_wire *source, const pp_wire *by) {
    if (!pp_builder_admit_f32_or_f64(builder, source, "decay")) return NULL;
    const pp_operand *factor = factor_operand(builder, source, by, "by", false);
    return factor ? add_follower(builder, source, true, factor, factor, NAN) : NULL;
}
