/** The followers on one float type. Part of type_template.h. */

/* Advances one level by the cell at `at`. A NaN or an infinity, for which x - x is not 0, passes
 * through and leaves the level alone. A subnormal level becomes 0, as arithmetic on those is very
 * slow. */
#define FOLLOW_CELL(level, at, next_level)                                                         \
    do {                                                                                           \
        const CELL x = ((const CELL *)src)[at];                                                    \
        const CELL y = level;                                                                      \
        CELL next = next_level;                                                                    \
        next = next < LEAST_NORMAL && next > -LEAST_NORMAL ? 0 : next;                             \
        (level) = x - x == 0 ? next : y;                                                           \
        ((CELL *)dst)[at] = x - x == 0 ? next : x;                                                 \
    } while (0)

/* Each frame depends on the one before, so mono and stereo keep their levels in registers. */
#define FOLLOWER(name, next_level)                                                                 \
    static void FN(name)(void *restrict dst, const void *restrict src, size_t frames,              \
                         size_t frame_cells, void *restrict levels, const pp_follower *follower) { \
        const CELL up = (CELL)follower->up;                                                        \
        const CELL down = (CELL)follower->down;                                                    \
        CELL *kept = levels;                                                                       \
        (void)up;                                                                                  \
        if (frame_cells > 2) {                                                                     \
            for (size_t at = 0; at < frames * frame_cells; at += frame_cells) {                    \
                EACH_CELL_ONCE(i, frame_cells, sizeof(CELL),                                       \
                               FOLLOW_CELL(kept[i], at + i, next_level))                           \
            }                                                                                      \
            return;                                                                                \
        }                                                                                          \
        CELL first = kept[0], last = kept[frame_cells - 1];                                        \
        for (size_t at = 0; at < frames * frame_cells; at += frame_cells) {                        \
            FOLLOW_CELL(first, at, next_level);                                                    \
            if (frame_cells == 2) FOLLOW_CELL(last, at + 1, next_level);                           \
        }                                                                                          \
        kept[frame_cells - 1] = last;                                                              \
        kept[0] = first;                                                                           \
    }

FOLLOWER(smooth, y + (x > y ? up : down) * (x - y))
/* The level starts as NaN, so that the first x wins. */
FOLLOWER(decay, down *y > x ? down * y : x)

#undef FOLLOWER
#undef FOLLOW_CELL
