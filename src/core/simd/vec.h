/** The vectors of the instruction set that is being compiled. Its header, PP_VEC_HEADER, gives:
 *    vec, VEC_BYTES        the vector
 *    VEC_REGISTERS         how many the machine holds; VEC_TILE, how many a kernel works on at once
 *    vec_load, vec_store   at any lane's address
 *    vec_<op>_<type>       max and min keep a NaN from either side; integer sums wrap
 *    VEC_IS_LANE           if 0, also vec_load_part and vec_store_part, for fewer bytes, and the
 *                          operations on f32 that fused maps use
 *    VEC_SLIDES            if 1, also:
 *      vec_slide           the vector that starts some bytes into one and runs on into another;
 *                          quickest in steps of VEC_SLIDE_UNIT bytes
 *      vec_pick            the units of two vectors, each of VEC_PICK_UNIT bytes, that lie some
 *                          bytes past those which a third one names
 *      vec_spread          likewise from half a vector in memory, with the unit of 4-byte lanes
 *  For argmax, unless VEC_IS_LANE:
 *    vec_and, vec_or, vec_xor, vec_and_not, vec_shift_*, vec_splat_u32, vec_splat_u64, vec_abs_i32
 *    vec_any_above_i32, vec_where_above_i32
 *    vec_max_finite_f64    a max that need not keep a NaN
 *    vec_with_sign_i32     a size, negated where `sign` is negative; it is 0 wherever `sign` is 0
 *    vec_zip_first_u32     a0 b0 a1 b1, in each 16 bytes; vec_zip_second_u32 gives a2 b2 a3 b3
 *    vec_even_u32          a0 a2 b0 b2, likewise; with vec_odd_u32, it undoes the zips
 *    vec_to_zip_order      reorders lanes so that the zips give them in order across the vector
 *    vec_load_widened      cells of 1, 2 or 4 bytes, each into the top bits of a 32-bit lane;
 *                          vec_store_narrowed is the reverse
 *    and if VEC_SLIDES: vec_above_u64, vec_select_u64, vec_repeat_even_u64, vec_repeat_odd_u64 */
#ifndef PP_CORE_SIMD_VEC_H
#define PP_CORE_SIMD_VEC_H

#include <stddef.h>

#include PP_VEC_HEADER

/* Unrolled early, an array of vectors becomes registers. */
#define EACH_VECTOR(i, count) PP_UNROLLED for (size_t i = 0; (i) < (count); (i)++)

#if !VEC_IS_LANE
/** As many of `bytes` as a vector holds. The rest of it is 0. */
PP_INLINE vec vec_load_up_to(const char *at, size_t bytes, size_t lane_bytes) {
    (void)lane_bytes;
    return bytes >= VEC_BYTES ? vec_load(at) : vec_load_part(at, bytes, (vec){0}, lane_bytes);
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
