/** Part of a 16-byte vector, for instruction sets that have no masks: it goes through the stack. */
#ifndef PP_CORE_SIMD_VEC_PART_H
#define PP_CORE_SIMD_VEC_PART_H

#include <string.h>

/* Two moves of a constant size, which may overlap. */
PP_INLINE void copy_ends(char *dst, const char *src, size_t bytes, size_t move_bytes) {
    memcpy(dst, src, move_bytes);
    memcpy(dst + bytes - move_bytes, src + bytes - move_bytes, move_bytes);
}

static inline void copy_part(char *dst, const char *src, size_t bytes) {
    if (bytes >= 8) {
        copy_ends(dst, src, bytes, 8);
    } else if (bytes >= 4) {
        copy_ends(dst, src, bytes, 4);
    } else if (bytes >= 2) {
        copy_ends(dst, src, bytes, 2);
    } else {
        *dst = *src;
    }
}

static PP_NOINLINE vec load_bytes(const char *at, size_t bytes, vec rest) {
    copy_part((char *)&rest, at, bytes);
    return rest;
}

static PP_NOINLINE void store_bytes(char *at, vec v, size_t bytes) {
    copy_part(at, (const char *)&v, bytes);
}

#endif
