/** The followers on one float type. Part of type_template.h. */

/* A level below the least normal number becomes 0, as arithmetic on those is very slow. */
#define FOLLOWER(name, next_level)                                                                 \
    static void FN(name)(void *dst, const void *src, size_t frames, size_t frame_cells,            \
                         void *levels, const pp_follower *follower) {                              \
        const CELL up = (CELL)follower->up;                                                        \
        const CELL down = (CELL)follower->down;                                                    \
        (void)up;                                                                                  \
        for (size_t at = 0; at < frames * frame_cells; at += frame_cells) {                        \
            for (size_t i = 0; i < frame_cells; i++) {                                             \
                const CELL x = ((const CELL *)src)[at + i];                                        \
                const CELL y = ((CELL *)levels)[i];                                                \
                CELL next = next_level;                                                            \
                next = next < LEAST_NORMAL && next > -LEAST_NORMAL ? 0 : next;                     \
                ((CELL *)levels)[i] = x - x == 0 ? next : y;                                       \
                ((CELL *)dst)[at + i] = x - x == 0 ? next : x;                                     \
            }                                                                                      \
        }                                                                                          \
    }

FOLLOWER(smooth, y + (x > y ? up : down) * (x - y))
/* The level starts as NaN, so that the first x wins. */
FOLLOWER(decay, down *y > x ? down * y : x)

#undef FOLLOWER
