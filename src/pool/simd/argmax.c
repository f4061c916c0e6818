/** Packs cells into argmax keys and pairs, and unpacks them; argmax.h has the layouts. The build
 *  compiles this once for each instruction set, as PP_ISA. */
#include "pool/argmax.h"

#include "core/simd/cells.h"
#include "core/simd/vec.h"

#define TOP_BIT (UINT64_C(1) << 63)

/* A cell type, and whether the pool is a min. Here a cell's bits
 * are the top ones of 64, so the same arithmetic serves every width. */
typedef struct format {
    pp_dtype dtype;
    bool is_min;
    size_t bytes;
} format;

PP_INLINE uint64_t infinity_of(format type) {
    return (type.bytes == 2   ? UINT64_C(0x7c00)
            : type.bytes == 4 ? UINT64_C(0x7f80)
                              : UINT64_C(0x7ff0))
           << 48;
}

/* The bits to flip so that a min becomes a max, and signed integers sort as unsigned ones. */
PP_INLINE uint64_t flip_of(format type) {
    if (pp_is_float(type.dtype)) return type.is_min ? TOP_BIT : 0;
    const uint64_t every_bit = UINT64_MAX << (64 - 8 * type.bytes);
    return (type.is_min ? every_bit : 0) ^ (pp_is_signed(type.dtype) ? TOP_BIT : 0);
}

/* ---- One cell at a time ---- */

PP_INLINE uint64_t load_cell(format type, const void *cells, size_t i) {
    switch (type.bytes) {
    case 1: return (uint64_t)((const uint8_t *)cells)[i] << 56;
    case 2: return (uint64_t)((const uint16_t *)cells)[i] << 48;
    case 4: return (uint64_t)((const uint32_t *)cells)[i] << 32;
    default: return ((const uint64_t *)cells)[i];
    }
}

PP_INLINE void store_cell(format type, void *cells, size_t i, uint64_t bits) {
    switch (type.bytes) {
    case 1: ((uint8_t *)cells)[i] = (uint8_t)(bits >> 56); break;
    case 2: ((uint16_t *)cells)[i] = (uint16_t)(bits >> 48); break;
    case 4: ((uint32_t *)cells)[i] = (uint32_t)(bits >> 32); break;
    default: ((uint64_t *)cells)[i] = bits;
    }
}

/* -x if the top bit of `sign` is set, and otherwise x. A branch would often be mispredicted. */
PP_INLINE uint64_t with_sign(uint64_t x, uint64_t sign) {
    const uint64_t negative = 0 - (sign >> 63);
    return (x ^ negative) - negative;
}

/* A float's rank is 2^63 plus or minus its size, which is its bits without the sign. */
PP_INLINE pp_argmax_pair pair_of(format type, uint64_t cell, uint64_t place) {
    const uint64_t bits = cell ^ flip_of(type);
    if (!pp_is_float(type.dtype)) return (pp_argmax_pair){.rank = bits, .place = place << 1};
    const uint64_t size = bits & ~TOP_BIT;
    const uint64_t is_nan = (infinity_of(type) - size) >> 63;
    return (pp_argmax_pair){.rank = (TOP_BIT + with_sign(size, bits)) | (0 - is_nan),
                            .place = place << 1 | bits >> 63};
}

PP_INLINE uint64_t cell_of(format type, pp_argmax_pair pair) {
    if (!pp_is_float(type.dtype)) return pair.rank ^ flip_of(type);
    const uint64_t signed_size = pair.rank - TOP_BIT;
    const uint64_t size = pair.rank ? with_sign(signed_size, signed_size) : infinity_of(type);
    return (size | pair.place << 63) ^ flip_of(type);
}

PP_INLINE int64_t index_of(pp_argmax_pair pair, int64_t base_index) {
    return pair.place == UINT64_MAX ? -1 : (int64_t)((uint64_t)base_index + (pair.place >> 1));
}

/* Narrow cells come as pairs only in windows too long for keys, so their types share one loop. */
static PP_NOINLINE void pack_narrow_pairs(format type, pp_argmax_pair *pairs, const void *cells,
                                          size_t count, uint64_t first_place) {
    for (size_t i = 0; i < count; i++)
        pairs[i] = pair_of(type, load_cell(type, cells, i), first_place + i);
}

PP_INLINE void pack_pairs(format type, void *restrict lanes, const void *restrict cells,
                          size_t count, uint64_t first_place) {
    pp_argmax_pair *pairs = lanes;
    if (type.bytes < sizeof(uint64_t)) {
        pack_narrow_pairs(type, pairs, cells, count, first_place);
        return;
    }
    EACH_CELL(i, count, sizeof(uint64_t),
              const pp_argmax_pair pair = pair_of(type, load_cell(type, cells, i), first_place + i);
              pairs[i].rank = pair.rank; pairs[i].place = pair.place)
}

PP_INLINE void unpack_pairs(format type, void *restrict values, int64_t *restrict indices,
                            const void *restrict lanes, size_t count, int64_t base_index) {
    const pp_argmax_pair *pairs = lanes;
    EACH_CELL(i, count, sizeof(uint64_t), pp_argmax_pair pair; pair.rank = pairs[i].rank;
              pair.place = pairs[i].place; store_cell(type, values, i, cell_of(type, pair));
              indices[i] = index_of(pair, base_index))
}

#if VEC_IS_LANE
PP_INLINE pp_argmax_key key_of(pp_argmax_pair pair) {
    return PP_ARGMAX_LEAST_KEY + (pair.rank >> 32 << PP_ARGMAX_RANK_SHIFT) +
           (pair.place ^ PP_ARGMAX_LAST_PLACE << 1);
}

PP_INLINE pp_argmax_pair pair_of_key(pp_argmax_key key) {
    if (key < PP_ARGMAX_LEAST_KEY) return PP_ARGMAX_PAIR_PADDING;
    return (pp_argmax_pair){.rank = (key - PP_ARGMAX_LEAST_KEY) >> PP_ARGMAX_RANK_SHIFT << 32,
                            .place = (key ^ PP_ARGMAX_LAST_PLACE << 1) % (2 * PP_ARGMAX_PLACES)};
}

PP_INLINE void pack_keys(format type, void *lanes, const void *cells, size_t count,
                         uint64_t first_place) {
    pp_argmax_key *keys = lanes;
    for (size_t i = 0; i < count; i++)
        keys[i] = key_of(pair_of(type, load_cell(type, cells, i), first_place + i));
}

PP_INLINE void unpack_keys(format type, void *values, int64_t *indices, const void *lanes,
                           size_t count, int64_t base_index) {
    const pp_argmax_key *keys = lanes;
    for (size_t i = 0; i < count; i++) {
        const pp_argmax_pair pair = pair_of_key(keys[i]);
        store_cell(type, values, i, cell_of(type, pair));
        indices[i] = index_of(pair, base_index);
    }
}
#else

/* ---- Keys, a vector at a time ----
 * A vector of cells, each in 32 bits, corresponds to two vectors of keys. The arithmetic is on the
 * signed rank, which is the rank less 2^31. Since 2^61 is 2^31 << 30, that is also what bits 30 to
 * 61 of a key hold. */

enum { VECTOR_CELLS = VEC_BYTES / sizeof(uint32_t) };

#define splat_top(bits) vec_splat_u32((uint32_t)((bits) >> 32))

/* Fewer cells than fill a vector go to the instruction set with the next narrower one. */
PP_INLINE const pp_argmax_kernels *narrower_kernels(format type) {
#if VEC_BYTES == 64
    return &pp_argmax_table_avx2.keys[type.dtype][type.is_min];
#elif VEC_BYTES == 32
    return &pp_argmax_table_sse2.keys[type.dtype][type.is_min];
#else
    return &pp_argmax_table_c.keys[type.dtype][type.is_min];
#endif
}

/* `places` are in zip order, and as a key holds them: inverted, and shifted past the sign bit. */
PP_INLINE void pack_vector(format type, pp_argmax_key *keys, const char *cells, vec places) {
    const vec cell = vec_to_zip_order(vec_load_widened(cells, type.bytes));
    vec rank, low = places;
    if (pp_is_float(type.dtype)) {
        const vec bits = vec_xor(cell, splat_top(flip_of(type)));
        const vec greatest = vec_splat_u32(INT32_MAX), size = vec_and(bits, greatest);
        rank = vec_where_above_i32(size, splat_top(infinity_of(type)), greatest,
                                   vec_with_sign_i32(size, bits));
        low = vec_or(low, vec_shift_right_u32(bits, 31));
    } else {
        rank = vec_xor(cell, splat_top(flip_of(type) ^ TOP_BIT));
    }
    low = vec_or(low, vec_shift_left_u32(rank, PP_ARGMAX_RANK_SHIFT));
    const vec high = vec_sum_i32(vec_shift_right_i32(rank, 32 - PP_ARGMAX_RANK_SHIFT),
                                 splat_top(2 * PP_ARGMAX_LEAST_KEY));
    vec_store(keys, vec_zip_first_u32(low, high));
    vec_store(keys + VECTOR_CELLS / 2, vec_zip_second_u32(low, high));
}

PP_INLINE vec places_from(uint64_t first_place) {
    static const uint32_t offsets[] = {0, 2, 4, 6, 8, 10, 12, 14, 16, 18, 20, 22, 24, 26, 28, 30};
    return vec_sub_i32(vec_splat_u32((uint32_t)(PP_ARGMAX_LAST_PLACE - first_place) << 1),
                       vec_to_zip_order(vec_load(offsets)));
}

/* Here and in unpack_keys, the last vector steps back to end with the cells. */
PP_INLINE void pack_keys(format type, void *lanes, const void *cells, size_t count,
                         uint64_t first_place) {
    if (count < VECTOR_CELLS) {
        narrower_kernels(type)->pack(lanes, cells, count, first_place);
        return;
    }
    pp_argmax_key *keys = lanes;
    const size_t last = count - VECTOR_CELLS;
    vec places = places_from(first_place);
    for (size_t i = 0; i < last; i += VECTOR_CELLS) {
        pack_vector(type, keys + i, (const char *)cells + i * type.bytes, places);
        places = vec_sub_i32(places, vec_splat_u32(2 * VECTOR_CELLS));
    }
    pack_vector(type, keys + last, (const char *)cells + last * type.bytes,
                places_from(first_place + last));
}

/* Returns false, having written nothing, if any of the keys is padding. */
PP_INLINE bool unpack_vector(format type, char *values, int64_t *indices, const pp_argmax_key *keys,
                             vec base_index) {
    const vec first = vec_load(keys), second = vec_load(keys + VECTOR_CELLS / 2);
    const vec low = vec_even_u32(first, second), high = vec_odd_u32(first, second);
    if (vec_any_above_i32(splat_top(PP_ARGMAX_LEAST_KEY), high)) return false;
    const vec rank = vec_or(vec_shift_left_u32(high, 32 - PP_ARGMAX_RANK_SHIFT),
                            vec_shift_right_u32(low, PP_ARGMAX_RANK_SHIFT));
    vec cell;
    if (pp_is_float(type.dtype)) {
        const vec bits = vec_or(vec_abs_i32(rank), vec_shift_left_u32(low, 31));
        cell = vec_xor(bits, splat_top(flip_of(type)));
    } else {
        cell = vec_xor(rank, splat_top(flip_of(type) ^ TOP_BIT));
    }
    vec_store_narrowed(values, vec_from_zip_order(cell), type.bytes);
    const vec places =
        vec_and_not(vec_splat_u32(PP_ARGMAX_LAST_PLACE), vec_shift_right_u32(low, 1));
    const vec zero = vec_splat_u32(0);
    vec_store(indices, vec_sum_i64(base_index, vec_zip_first_u32(places, zero)));
    vec_store(indices + VECTOR_CELLS / 2,
              vec_sum_i64(base_index, vec_zip_second_u32(places, zero)));
    return true;
}

/* A result is padding only if dilated taps miss every real cell. That is rare, and handling it
 * would add a third to the loop, so from the first padding on the keys go to plain C. */
PP_INLINE void unpack_keys(format type, void *values, int64_t *indices, const void *lanes,
                           size_t count, int64_t base_index) {
    if (count < VECTOR_CELLS) {
        narrower_kernels(type)->unpack(values, indices, lanes, count, base_index);
        return;
    }
    char *cells = values;
    const pp_argmax_key *keys = lanes;
    const vec base = vec_splat_u64((uint64_t)base_index);
    const size_t last = count - VECTOR_CELLS;
    size_t i = 0;
    while (i < last && unpack_vector(type, cells + i * type.bytes, indices + i, keys + i, base))
        i += VECTOR_CELLS;
    if (i >= last &&
        unpack_vector(type, cells + last * type.bytes, indices + last, keys + last, base))
        return;
    pp_argmax_table_c.keys[type.dtype][type.is_min].unpack(cells + i * type.bytes, indices + i,
                                                           keys + i, count - i, base_index);
}
#endif

/* ---- The kernels of each type ---- */

/* `form` is keys or pairs, and `op` is max or min. */
#define KERNELS(form, op, type, cell_bytes, op_is_min)                                             \
    static void pack_##form##_##op##_##type(void *lanes, const void *cells, size_t count,          \
                                            uint64_t first_place) {                                \
        const format own = {.dtype = PP_##type, .is_min = (op_is_min), .bytes = (cell_bytes)};     \
        pack_##form(own, lanes, cells, count, first_place);                                        \
    }                                                                                              \
    static void unpack_##form##_##op##_##type(void *values, int64_t *indices, const void *lanes,   \
                                              size_t count, int64_t base_index) {                  \
        const format own = {.dtype = PP_##type, .is_min = (op_is_min), .bytes = (cell_bytes)};     \
        unpack_##form(own, values, indices, lanes, count, base_index);                             \
    }
#define DEFINE(form, type, cell_bytes)                                                             \
    KERNELS(form, max, type, cell_bytes, false) KERNELS(form, min, type, cell_bytes, true)

#define REBASE_keys pp_argmax_rebase_keys
#define REBASE_pairs NULL
#define ENTRY(form, op, type)                                                                      \
    {                                                                                              \
        .pack = pack_##form##_##op##_##type, .unpack = unpack_##form##_##op##_##type,              \
        .rebase = REBASE_##form                                                                    \
    }
#define LIST(form, type, cell_bytes)                                                               \
    .form[PP_##type] = {ENTRY(form, max, type), ENTRY(form, min, type)},

/* Pairs of narrow cells are rare, and those of wide ones need comparisons of 64 bits, which SSE2
 * lacks. Both are left to plain C. */
#if VEC_IS_LANE
#define NARROW(X, type, cell_bytes) X(keys, type, cell_bytes) X(pairs, type, cell_bytes)
#else
#define NARROW(X, type, cell_bytes) X(keys, type, cell_bytes)
#endif
#if VEC_IS_LANE || VEC_PERMUTES
#define WIDE(X, type) X(pairs, type, 8)
#else
#define WIDE(X, type)
#endif

/* IF(flag, code) keeps the code if the flag expands to 1, and drops it if to 0. */
#define IF(flag, ...) PP_PASTE(IF, flag)(__VA_ARGS__)
#define IF_1(...) __VA_ARGS__
#define IF_0(...)

// clang-format off
#define EACH_TYPE(X)                                                                               \
    IF(PP_WITH_F16, NARROW(X, F16, 2)) IF(PP_WITH_F32, NARROW(X, F32, 4))                          \
    IF(PP_WITH_I8, NARROW(X, I8, 1))   IF(PP_WITH_U8, NARROW(X, U8, 1))                            \
    IF(PP_WITH_I16, NARROW(X, I16, 2)) IF(PP_WITH_U16, NARROW(X, U16, 2))                          \
    IF(PP_WITH_I32, NARROW(X, I32, 4)) IF(PP_WITH_U32, NARROW(X, U32, 4))                          \
    IF(PP_WITH_F64, WIDE(X, F64)) IF(PP_WITH_I64, WIDE(X, I64)) IF(PP_WITH_U64, WIDE(X, U64))

#if PP_WITH_INDICES
EACH_TYPE(DEFINE)
#endif

const pp_argmax_table PP_PASTE(pp_argmax_table, PP_ISA) = {
    .keys[0][0].pack = NULL, /* no type is 0; this keeps the list from being empty */
#if PP_WITH_INDICES
    EACH_TYPE(LIST)
#endif
};
// clang-format on
