/* Packing and unpacking argmax lanes. Each is held against plain C, and since plain C could be
 * wrong too, a whole argmax is held against a loop that knows nothing of keys or pairs. */
#include "pool/argmax.h"

#include "kernels/cells.h"

struct variant {
    pp_dtype dtype;
    bool is_min, is_keys;
};

static const pp_argmax_kernels *kernels_of(const struct variant *variant, pp_isa isa) {
    const pp_argmax_table *table = PP_TABLE_FOR(pp_argmax_table, isa);
    const pp_argmax_kernels *kernels =
        &(variant->is_keys ? table->keys : table->pairs)[variant->dtype][variant->is_min];
    return kernels->pack ? kernels : NULL;
}

static size_t lane_bytes(const struct variant *variant) {
    return variant->is_keys ? sizeof(pp_argmax_key) : sizeof(pp_argmax_pair);
}

static void set_padding(const struct variant *variant, char *lanes, size_t i) {
    if (variant->is_keys) {
        ((pp_argmax_key *)lanes)[i] = PP_ARGMAX_KEY_PADDING;
    } else {
        ((pp_argmax_pair *)lanes)[i] = PP_ARGMAX_PAIR_PADDING;
    }
}

/* Often the first or the last that leaves room for `count` places. */
static uint64_t draw_first_place(const struct variant *variant, size_t count) {
    const int64_t last =
        (variant->is_keys ? (int64_t)PP_ARGMAX_PLACES : INT64_C(1) << 61) - (int64_t)count;
    const int64_t any = roll(trial_dice(), 0, last);
    return (uint64_t)PICK(trial_dice(), int64_t, 0, last, any, any);
}

static int64_t draw_base_index(void) {
    return roll_size(trial_dice(), 0, INT64_C(1) << 61);
}

static bool try_pack(pp_isa isa, const void *subject) {
    const struct variant *variant = subject;
    const pp_argmax_kernels *kernels = kernels_of(variant, isa);
    if (!kernels) return false;
    const size_t count = draw_cells(150);
    const uint64_t first_place = draw_first_place(variant, count);
    const void *cells = input(variant->dtype, count);
    void *lanes = output(PP_U64, count * lane_bytes(variant) / sizeof(uint64_t));
    CALL(kernels->pack(lanes, cells, count, first_place));
    return true;
}

static bool try_unpack(pp_isa isa, const void *subject) {
    const struct variant *variant = subject;
    const pp_argmax_kernels *kernels = kernels_of(variant, isa);
    if (!kernels) return false;
    const size_t count = draw_cells(150);
    const void *cells = input(variant->dtype, count);
    char *lanes = output(PP_U64, count * lane_bytes(variant) / sizeof(uint64_t));
    kernels_of(variant, PP_ISA_C)->pack(lanes, cells, count, draw_first_place(variant, count));
    for (size_t paddings = sometimes(50) ? draw(1, 4, 0) : 0; paddings > 0; paddings--)
        set_padding(variant, lanes, (size_t)roll(trial_dice(), 0, (int64_t)count - 1));
    const int64_t base_index = draw_base_index();
    void *values = output(variant->dtype, count);
    int64_t *indices = output(PP_I64, count);
    CALL(kernels->unpack(values, indices, lanes, count, base_index));
    return true;
}

/* ---- A whole argmax ---- */

static bool is_less(pp_dtype dtype, uint64_t a, uint64_t b) {
    const uint64_t sign = pp_is_signed(dtype) ? sign_bit(dtype) : 0;
    if (is_zero_cell(dtype, a) && is_zero_cell(dtype, b)) return false;
    if ((a ^ b) & sign) return a & sign;
    return pp_is_float(dtype) && a & sign ? b < a : a < b;
}

static bool beats(const struct variant *variant, uint64_t later, uint64_t earlier) {
    const pp_dtype dtype = variant->dtype;
    if (is_nan_cell(dtype, earlier)) return false;
    if (is_nan_cell(dtype, later)) return true;
    return variant->is_min ? is_less(dtype, later, earlier) : is_less(dtype, earlier, later);
}

static uint64_t weakest_bits(const struct variant *variant) {
    const pp_dtype dtype = variant->dtype;
    if (pp_is_float(dtype)) return infinity_bits(dtype) | (variant->is_min ? 0 : sign_bit(dtype));
    const uint64_t lowest = pp_is_signed(dtype) ? sign_bit(dtype) : 0;
    return variant->is_min ? ~lowest : lowest;
}

/* `count` windows of `taps` cells slide over `taps` of padding and then the cells, so window 0 is
 * all padding and window i ends with cell i - 1. */
struct windows {
    const void *cells;
    size_t count, taps;
    int64_t first_index;
    void *values;
    int64_t *indices;
};

static void naive_argmax(const struct variant *variant, const struct windows *job) {
    for (size_t i = 0; i < job->count; i++) {
        uint64_t best = weakest_bits(variant);
        job->indices[i] = -1;
        for (size_t at = i < job->taps ? 0 : i - job->taps; at < i; at++) {
            const uint64_t cell = cell_bits(job->cells, variant->dtype, at);
            if (job->indices[i] >= 0 && !beats(variant, cell, best)) continue;
            best = cell;
            job->indices[i] = job->first_index + (int64_t)at;
        }
        set_cell_bits(job->values, variant->dtype, i, best);
    }
}

static bool try_whole(pp_isa isa, const void *subject) {
    const struct variant *variant = subject;
    if (!kernels_of(variant, PP_ISA_C)) return false;
    struct windows job = {.count = draw_cells(100) + 1};
    job.taps = draw(1, 12, 3);
    const size_t cells = job.count - 1;
    const uint64_t first_place = draw_first_place(variant, cells);
    const int64_t base_index = draw_base_index();
    const int64_t rebase_by = sometimes(50) ? roll(trial_dice(), 0, (int64_t)first_place) : 0;
    job.first_index = base_index + (int64_t)first_place;
    job.cells = input(variant->dtype, cells);
    job.values = output(variant->dtype, job.count);
    job.indices = output(PP_I64, job.count);
    if (isa == REFERENCE) {
        CALL(naive_argmax(variant, &job));
        return true;
    }

    const pp_accumulator_id id = variant->is_keys ? PP_ARGMAX_KEY : PP_ARGMAX_PAIR;
    const pp_argmax_kernels *kernels =
        pp_argmax_kernels_for(variant->dtype, variant->is_min, id, isa);
    const pp_accumulator_kernels *pool = PP_TABLE_FOR(pp_pool_kernels, isa)->lanes[id];
    if (!pool) return false;
    const size_t lane = lane_bytes(variant);
    const pp_direct_rows shape = {
        .row_bytes = job.count * lane, .taps = job.taps, .tap_step = (ptrdiff_t)lane, .rows = 1};
    char *lanes = uncompared((job.taps + cells) * lane, sizeof(uint64_t));
    char *results = uncompared(job.count * lane, sizeof(uint64_t));
    for (size_t i = 0; i < job.taps; i++)
        set_padding(variant, lanes, i);
    const int64_t lowered_by = variant->is_keys ? rebase_by : 0;
    CALL({
        kernels->pack(lanes + job.taps * lane, job.cells, cells, first_place);
        if (lowered_by) kernels->rebase(lanes, job.taps + cells, (uint64_t)lowered_by);
        pool->direct(results, NULL, lanes, &shape);
        /* Window 0 goes by itself, as padding sends the rest of a call down the slow path. */
        kernels->unpack(job.values, job.indices, results, 1, base_index + lowered_by);
        kernels->unpack((char *)job.values + pp_dtype_bytes(variant->dtype), job.indices + 1,
                        results + lane, cells, base_index + lowered_by);
    })
    return true;
}

/* On any bits at all, and past place 0. */
static bool try_rebase(pp_isa isa, const void *subject) {
    (void)subject;
    if (isa != REFERENCE && isa != PP_ISA_C) return false;
    const size_t count = draw_cells(50);
    const uint64_t by = draw(0, 2 * PP_ARGMAX_PLACES, 1);
    pp_argmax_key *keys = input(PP_U64, count);
    if (isa == PP_ISA_C) {
        CALL(pp_argmax_rebase_keys(keys, count, by));
        return true;
    }
    CALL(for (size_t i = 0; i < count; i++) {
        if (keys[i] <= PP_ARGMAX_KEY_PADDING) continue;
        const uint64_t inverted = keys[i] / 2 % PP_ARGMAX_PLACES;
        keys[i] += 2 * (inverted + by < PP_ARGMAX_PLACES ? by : PP_ARGMAX_PLACES - 1 - inverted);
    })
    return true;
}

void check_argmax(void) {
    for (pp_dtype dtype = PP_F16; dtype <= PP_U64; dtype++) {
        for (int i = 0; i < 4; i++) {
            const struct variant variant = {.dtype = dtype, .is_min = i % 2, .is_keys = i < 2};
            const char *form = variant.is_keys ? "keys" : "pairs";
            const char *op = variant.is_min ? "min" : "max", *type = pp_dtype_name(dtype);
            check_against_c(try_pack, &variant, "argmax.pack_%s.%s_%s", form, op, type);
            check_against_c(try_unpack, &variant, "argmax.unpack_%s.%s_%s", form, op, type);
            check_against_reference(try_whole, &variant, "argmax.whole_%s.%s_%s", form, op, type);
        }
    }
    check_against_reference(try_rebase, NULL, "argmax.rebase");
}
