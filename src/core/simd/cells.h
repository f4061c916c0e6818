/** Loops over cells, shaped so that a compiler vectorises them well at any length. They go in
 *  blocks of a constant size, which need no run-time checks, no remainder loop and no -O3. */
#ifndef PP_CORE_SIMD_CELLS_H
#define PP_CORE_SIMD_CELLS_H

#include <stdbool.h>

#include "core/compiler.h"

/** The cells in a block, given the size of the narrowest. A long block is a cache line, which is
 *  also the widest vector. Short blocks take lengths below that. */
#define LONG_BLOCK_CELLS(cell_bytes) (64 / (cell_bytes))
#define SHORT_BLOCK_CELLS(cell_bytes) ((cell_bytes) < 4 ? 8U : 4U)

// NOLINTBEGIN(bugprone-macro-parentheses)
#define BLOCK_(i, at, block, ...)                                                                  \
    PP_VECTORISED for (size_t lane_ = 0; lane_ < (block); lane_++) {                               \
        const size_t i = (at) + lane_;                                                             \
        __VA_ARGS__;                                                                               \
    }

/* The last block ends with the cells, and so may overlap the one before; that saves a scalar
 * remainder. The loops test at the bottom, as GCC would otherwise leave two jumps in each turn. */
#define EACH_BLOCK_(i, cells, block, ...)                                                          \
    for (size_t at_ = 0, last_ = (cells) - (block);; at_ = last_) {                                \
        do {                                                                                       \
            BLOCK_(i, at_, block, __VA_ARGS__)                                                     \
        } while ((at_ += (block)) <= last_);                                                       \
        if (at_ == (cells)) break;                                                                 \
    }

/* As many blocks as fit from `at_` on, with the statement `first` before each. */
#define WHOLE_BLOCKS_(i, cells, block, first, ...)                                                 \
    if (!PP_ISA_IS_C && at_ + (block) <= (cells)) {                                                \
        const size_t last_ = (cells) - (block);                                                    \
        do {                                                                                       \
            {                                                                                      \
                const size_t i = at_;                                                              \
                first;                                                                             \
            }                                                                                      \
            BLOCK_(i, at_, block, __VA_ARGS__)                                                     \
        } while ((at_ += (block)) <= last_);                                                       \
    }

/** Runs the statements with `i` at each cell. Some cells are visited twice, so the statements must
 *  not read what they write. `bytes` is the size of the narrowest cell that they touch. */
#if PP_ISA_IS_C
#define EACH_CELL(i, cells, bytes, ...)                                                            \
    for (size_t i = 0; i < (cells); i++) {                                                         \
        __VA_ARGS__;                                                                               \
    }
#else
#define EACH_CELL(i, cells, bytes, ...)                                                            \
    if ((cells) >= LONG_BLOCK_CELLS(bytes)) {                                                      \
        EACH_BLOCK_(i, cells, LONG_BLOCK_CELLS(bytes), __VA_ARGS__)                                \
    } else if ((cells) >= SHORT_BLOCK_CELLS(bytes)) {                                              \
        EACH_BLOCK_(i, cells, SHORT_BLOCK_CELLS(bytes), __VA_ARGS__)                               \
    } else {                                                                                       \
        for (size_t i = 0; i < (cells); i++) {                                                     \
            __VA_ARGS__;                                                                           \
        }                                                                                          \
    }
#endif

/** Likewise, but exactly once at each cell, so the statements may update what they read. `prefetch`
 *  runs before each long block, with `i` at its first cell. */
#define EACH_CELL_PREFETCHING(i, cells, bytes, prefetch, ...)                                      \
    {                                                                                              \
        size_t at_ = 0;                                                                            \
        WHOLE_BLOCKS_(i, cells, LONG_BLOCK_CELLS(bytes), prefetch, __VA_ARGS__)                    \
        WHOLE_BLOCKS_(i, cells, SHORT_BLOCK_CELLS(bytes), (void)i, __VA_ARGS__)                    \
        for (size_t i = at_; i < (cells); i++) {                                                   \
            __VA_ARGS__;                                                                           \
        }                                                                                          \
    }

/** The same, with nothing to prefetch. */
#define EACH_CELL_ONCE(i, cells, bytes, ...)                                                       \
    EACH_CELL_PREFETCHING(i, cells, bytes, (void)i, __VA_ARGS__)
// NOLINTEND(bugprone-macro-parentheses)

#endif
