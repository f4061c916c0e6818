/** The followers on one float type. Part of type_template.h. */

/* Advances one level by the cell at `at`. A NaN or an infinity, for which x - x is not 0, passes
 * through and leaves the level alone. A subnormal level becomes 0, as arithmetic on those is very
 * slow. */
#define FOLLOW_CELL(LEVEL, level, at, next_level)                                                  \
    do {                                                                                           \
        const CELL cell = ((const CELL *)src)[at];                                                 \
        const LEVEL x = (LEVEL)cell, y = level;                                                    \
        LEVEL next = next_level;                                                                   \
        next = next < (LEVEL)LEAST_NORMAL && next > -(LEVEL)LEAST_NORMAL ? 0 : next;               \
        (level) = x - x == 0 ? next : y;                                                           \
        ((CELL *)dst)[at] = (CELL)(x - x == 0 ? next : x);                                         \
    } while (0)

/* Each frame depends on the one before, so mono and stereo keep their levels in registers. */
// NOLINTBEGIN(bugprone-macro-parentheses)
#define FOLLOWER(name, LEVEL, next_level)                                                          \
    static void FN(name)(void *restrict dst, const void *restrict src, size_t frames,              \
                         size_t frame_cells, void *restrict levels, const pp_follower *follower) { \
        const LEVEL up = (LEVEL)follower->up;                                                      \
        const LEVEL down = (LEVEL)follower->down;                                                  \
        LEVEL *kept = levels;                                                                      \
        (void)up;                                                                                  \
        if (frame_cells > 2 || !PP_SHORTCUTS) {                                                    \
            for (size_t at = 0; at < frames * frame_cells; at += frame_cells) {                    \
                EACH_CELL_ONCE(i, frame_cells, sizeof(CELL),                                       \
                               FOLLOW_CELL(LEVEL, kept[i], at + i, next_level))                    \
            }                                                                                      \
            return;                                                                                \
        }                                                                                          \
        LEVEL first = kept[0], last = kept[frame_cells - 1];                                       \
        for (size_t at = 0; at < frames * frame_cells; at += frame_cells) {                        \
            FOLLOW_CELL(LEVEL, first, at, next_level);                                             \
            if (frame_cells == 2) FOLLOW_CELL(LEVEL, last, at + 1, next_level);                    \
        }                                                                                          \
        kept[frame_cells - 1] = last;                                                              \
        kept[0] = first;                                                                           \
    }
// NOLINTEND(bugprone-macro-parentheses)

#define SMOOTHED y + (x > y ? up : down) * (x - y)
FOLLOWER(smooth, CELL, SMOOTHED)
#ifdef HAS_SLOW_SMOOTH
FOLLOWER(slow_smooth, double, SMOOTHED)
#endif
/* The level starts as NaN, so that the first x wins. */
FOLLOWER(decay, CELL, down *y > x ? down * y : x)

#undef SMOOTHED
#undef FOLLOWER
#undef FOLLOW_CELL
