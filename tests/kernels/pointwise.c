/* The maps, joins, casts, means and followers of every type. */
#include <string.h>

#include "kernels/cells.h"
#include "pointwise/kernels.h"

/* One field of pp_type_kernels. */
struct slot {
    size_t offset;
    pp_dtype dtype;  /* whose table it is in, and the type of its results */
    pp_dtype source; /* the type of its input, or of a follower's levels */
};

enum { MOST_CELLS = 300 };

/* Copies the slot's function pointer, whatever its type. False if there is none. */
static bool find(void *kernel, const struct slot *slot, pp_isa isa) {
    const pp_type_kernels *table = PP_TABLE_FOR(pp_pointwise_kernels, isa)->types[slot->dtype];
    pp_map_kernel *any = NULL;
    if (table) memcpy(&any, (const char *)table + slot->offset, sizeof any);
    memcpy(kernel, &any, sizeof any);
    return any != NULL;
}

static bool try_map(pp_isa isa, const void *subject) {
    const struct slot *slot = subject;
    pp_map_kernel *map;
    if (!find(&map, slot, isa)) return false;
    const size_t cells = draw_cells(MOST_CELLS);
    const pp_number number = {.value = draw_number()};
    const void *src = input(slot->source, cells);
    void *dst = output(slot->dtype, cells);
    CALL(map(dst, src, cells, &number));
    return true;
}

static bool try_join(pp_isa isa, const void *subject) {
    const struct slot *slot = subject;
    pp_pair_kernel *join;
    if (!find(&join, slot, isa)) return false;
    const size_t cells = draw_cells(MOST_CELLS);
    const void *left = input(slot->dtype, cells);
    void *right = input(slot->dtype, cells);
    for (size_t i = 0; i < cells; i += 5)
        set_cell_bits(right, slot->dtype, i, cell_bits(left, slot->dtype, i));
    void *dst = output(slot->dtype, cells);
    CALL(join(dst, left, right, cells));
    return true;
}

static void set_whole_number(void *cells, pp_dtype dtype, size_t i, int64_t value) {
    if (dtype == PP_F32) {
        ((float *)cells)[i] = (float)value;
    } else if (dtype == PP_F64) {
        ((double *)cells)[i] = (double)value;
    } else {
        set_cell_bits(cells, dtype, i, (uint64_t)value);
    }
}

/* A sum of `count` integers of `dtype`: often an extreme, or one whose mean is a tie. */
static int64_t draw_sum(pp_dtype dtype, int64_t count) {
    const int64_t lowest = pp_is_signed(dtype) ? -(int64_t)sign_bit(dtype) : 0;
    const int64_t highest = lowest + 2 * (int64_t)sign_bit(dtype) - 1;
    const int64_t below = roll(trial_dice(), lowest, highest - 1) * count;
    const int64_t any = below + roll(trial_dice(), 0, count);
    return PICK(trial_dice(), int64_t, lowest * count, highest * count, below + count / 2,
                below + (count - 1) / 2, any, any);
}

static bool try_divide(pp_isa isa, const void *subject) {
    const struct slot *slot = subject;
    pp_divide_kernel *divide;
    if (!find(&divide, slot, isa)) return false;
    const size_t cells = draw_cells(MOST_CELLS);
    /* The most cells whose sum is sure to fit the source's type. */
    const size_t most_count = slot->source == PP_I16 ? 128 : 32768;
    const size_t most_divisor = sometimes(40) ? 9 : 1;
    const int64_t count = (int64_t)draw(1, most_count / most_divisor, 9);
    const pp_dtype cells_type = slot->dtype == PP_F32 ? PP_U8 : slot->dtype;
    void *sums = input(slot->source, cells);
    void *divisors = most_divisor > 1 ? output(slot->source, cells) : NULL;
    for (size_t i = 0; i < cells; i++) {
        const int64_t divisor = roll(trial_dice(), 1, (int64_t)most_divisor);
        if (divisors) set_whole_number(divisors, slot->source, i, divisor);
        if (slot->source != slot->dtype)
            set_whole_number(sums, slot->source, i, draw_sum(cells_type, count * divisor));
    }
    void *dst = output(slot->dtype, cells);
    CALL(divide(dst, sums, cells, count, divisors));
    return true;
}

static bool try_follower(pp_isa isa, const void *subject) {
    const struct slot *slot = subject;
    pp_follow_kernel *follow;
    if (!find(&follow, slot, isa)) return false;
    const size_t frame_cells = draw(1, 50, 32), frames = draw(1, 12, 32);
    const double up = (double)draw(0, 100, 50) / 100, down = (double)draw(0, 100, 99) / 100;
    const void *src = input(slot->dtype, frames * frame_cells);
    void *levels = input(slot->source, frame_cells);
    void *dst = output(slot->dtype, frames * frame_cells);
    CALL(follow(dst, src, frames, frame_cells, levels, &(pp_follower){.up = up, .down = down}));
    return true;
}

static void check_slot(kernel_trial *trial, size_t offset, pp_dtype dtype, pp_dtype source,
                       const char *name, const char *detail) {
    const struct slot slot = {.offset = offset, .dtype = dtype, .source = source};
    check_against_c(trial, &slot, "pointwise.%s%s.%s", name, detail, pp_dtype_name(dtype));
}

#define CHECK_FIELD(trial, field, dtype, source)                                                   \
    check_slot(trial, offsetof(pp_type_kernels, field), dtype, source, #field, "")
#define ELEMENT(array, i) (offsetof(pp_type_kernels, array) + (i) * sizeof(pp_map_kernel *))

void check_pointwise(void) {
    static const char *const op_names[PP_OP_COUNT] = {
        [PP_JOIN_ADD] = "add", [PP_JOIN_SUB] = "sub",         [PP_JOIN_ABSDIFF] = "absdiff",
        [PP_JOIN_MUL] = "mul", [PP_JOIN_DIV] = "div",         [PP_JOIN_EQ] = "eq",
        [PP_JOIN_GT] = "gt",   [PP_JOIN_GE] = "ge",           [PP_JOIN_LT] = "lt",
        [PP_JOIN_LE] = "le",   [PP_OP_AT_LEAST] = "at_least", [PP_OP_AT_MOST] = "at_most"};
    for (pp_dtype dtype = PP_F16; dtype <= PP_U64; dtype++) {
        CHECK_FIELD(try_map, abs, dtype, dtype);
        CHECK_FIELD(try_map, square, dtype, dtype);
        CHECK_FIELD(try_map, sqrt, dtype, dtype);
        CHECK_FIELD(try_map, reciprocal, dtype, dtype);
        for (size_t op = 0; op < PP_OP_COUNT; op++) {
            const char *name = op_names[op] ? op_names[op] : "unnamed";
            check_slot(try_map, ELEMENT(with_number, op), dtype, dtype, name, "_number");
            check_slot(try_join, ELEMENT(with_cells, op), dtype, dtype, name, "_cells");
        }
        for (pp_dtype source = PP_F16; source <= PP_U64; source++) {
            check_slot(try_map, ELEMENT(cast_from, source), dtype, source, "cast_from_",
                       pp_dtype_name(source));
        }
        CHECK_FIELD(try_divide, divide, dtype, dtype);
        CHECK_FIELD(try_divide, mean_of_i16, dtype, PP_I16);
        CHECK_FIELD(try_divide, mean_of_i32, dtype, PP_I32);
        CHECK_FIELD(try_divide, mean_of_f64, dtype, PP_F64);
        CHECK_FIELD(try_follower, smooth, dtype, dtype);
        CHECK_FIELD(try_follower, slow_smooth, dtype, PP_F64);
        CHECK_FIELD(try_follower, decay, dtype, dtype);
    }
}
