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
 *      vec_spread          likewise from half a vector in memory, with the unit of 4-byte lanes */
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
