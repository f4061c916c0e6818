/** The vectors of the instruction set that is being compiled. A kernel is written once over these
 *  names, and PP_VEC_HEADER defines them. Every instruction set has:
 *    vec, VEC_BYTES         the vector, whatever its lanes hold
 *    VEC_REGISTERS          how many vectors the machine holds
 *    VEC_TILE               how many a kernel works on at once
 *    vec_load, vec_store    at any address that is aligned for one lane
 *    vec_<op>_<type>        max and min keep a NaN from either side; integer sums wrap
 *    vec_sub_f32, vec_sub_f64, vec_sqrt_f32, vec_sqrt_f64, vec_abs_f32, vec_abs_f64
 *    vec_load_f32_as_f64    as many floats as there are f64 lanes; vec_store_f64_as_f32 rounds them
 *    vec_and, vec_sub_i32, vec_splat_u32
 *    vec_at_least_f32       `a`, or `bound` where that is greater; likewise vec_at_most_f32, and
 *                           both for f64
 *    vec_where_below_f64    `then` where a < b, and else `otherwise`
 *    vec_mul_if_any_f32     a b where `a` has any of `bits` set, and otherwise a zero
 *    vec_reverse_u32        the lanes in reverse order
 *    vec_transpose_u32      transposes an array of as many vectors as there are lanes
 *    VEC_IS_LANE            1 for plain C, where a vector is a single lane
 *    VEC_PERMUTES           1 if lanes can be reordered in a way that is chosen at run time
 *
 *  Unless VEC_IS_LANE:
 *    vec_load_part, vec_store_part    touch fewer bytes than a whole vector
 *    vec_load_quads         each 16 bytes from a pointer of its own
 *    vec_load_spaced        each 16 bytes `step` after the last; vec_store_spaced is the reverse
 *    vec_first_second_f64   a0 b1, in each 16 bytes; vec_second_first_f64 gives a1 b0
 *    vec_where_below_<type> also for f32, u8, u16 and i16
 *    vec_where_nan_f32      `then` where a is NaN, and else `otherwise`; likewise for f64
 *    vec_or, vec_xor, vec_and_not, vec_shift_*, vec_splat_u64, vec_abs_i32, vec_sub_i16
 *    vec_f32_from_i32       and vec_i32_from_f32, which truncates a value that is in range
 *    vec_any_above_i32      whether a > b in any lane; vec_where_above_i32 selects by that test
 *    vec_with_sign_i32      `size`, negated where `sign` < 0; `sign` is 0 only if `size` is
 *    vec_max_finite_f64     a max that need not keep a NaN
 *    vec_zip_first_u32      a0 b0 a1 b1, in each 16 bytes; vec_zip_second_u32 gives a2 b2 a3 b3.
 *                           Likewise for u16.
 *    vec_even_u32           a0 a2 b0 b2, likewise; with vec_odd_u32, it undoes the zips
 *    vec_to_zip_order       reorders lanes so that the two zips give them in order across whole
 *                           vectors; vec_from_zip_order is the reverse
 *    vec_load_unsigned      cells of 1, 2 or 4 bytes, each into a 32-bit lane; vec_store_unsigned
 *                           is the reverse, for values that fit
 *
 *  Unless VEC_IS_LANE or VEC_PERMUTES:
 *    vec_slide_by           vec_slide, for a constant number of bytes
 *
 *  If VEC_PERMUTES:
 *    vec_slide              the vector that starts `bytes` into `low` and runs on into `high`;
 *                           it is quickest for lanes of VEC_SLIDE_UNIT bytes or more
 *    vec_permute            takes `low` and `high` as one array of units of VEC_PERMUTE_UNIT
 *                           bytes, and gives those that lie `bytes` past the ones in `order`
 *    vec_permute_half       likewise from half a vector in memory, in the unit of 4-byte lanes
 *    vec_above_u64          a mask of the lanes where a > b, for vec_select_u64
 *    vec_repeat_even_u64    a0 a0 a2 a2 ...; vec_repeat_odd_u64 gives a1 a1 a3 a3 ... */
#ifndef PP_CORE_SIMD_VEC_H
#define PP_CORE_SIMD_VEC_H

#include <stddef.h>

#include PP_VEC_HEADER

/* A loop over an array of vectors. It is unrolled early, so the array can live in registers. */
#define EACH_VECTOR(i, count) PP_UNROLLED for (size_t i = 0; (i) < (count); (i)++)

#if !VEC_IS_LANE
/** Loads `bytes`, or a whole vector if that is less. Lanes past them are 0. */
PP_INLINE vec vec_load_up_to(const char *at, size_t bytes, size_t lane_bytes) {
    (void)lane_bytes;
    return bytes >= VEC_BYTES ? vec_load(at) : vec_load_part(at, bytes, (vec){0}, lane_bytes);
}

/** As vec_load_unsigned, but into the top bits of each lane. */
PP_INLINE vec vec_load_widened(const char *at, size_t cell_bytes) {
    const vec v = vec_load_unsigned(at, cell_bytes);
    return cell_bytes == 4   ? v
           : cell_bytes == 2 ? vec_shift_left_u32(v, 16)
                             : vec_shift_left_u32(v, 24);
}

PP_INLINE void vec_store_narrowed(char *at, vec v, size_t cell_bytes) {
    v = cell_bytes == 4   ? v
        : cell_bytes == 2 ? vec_shift_right_u32(v, 16)
                          : vec_shift_right_u32(v, 24);
    vec_store_unsigned(at, v, cell_bytes);
}

PP_INLINE void vec_store_up_to(char *at, vec v, size_t bytes, size_t lane_bytes) {
    (void)lane_bytes;
    if (bytes >= VEC_BYTES) {
        vec_store(at, v);
    } else {
        vec_store_part(at, v, bytes, lane_bytes);
    }
}
#endif

#endif
