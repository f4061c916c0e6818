/** Loops over cells that a compiler vectorises well, whatever their length: blocks of a constant
 *  size need no checks, no remainder loop and no -O3. */
#ifndef PP_CORE_SIMD_CELLS_H
#define PP_CORE_SIMD_CELLS_H

#include <stdbool.h>

#include "core/compiler.h"

// NOLINTBEGIN(bugprone-macro-parentheses)
#define BLOCK_(i, at, block, ...)                                                                  \
    PP_VECTORISED for (size_t lane_ = 0; lane_ < (block); lane_++) {                               \
        const size_t i = (at) + lane_;                                                             \
        __VA_ARGS__;                                                                               \
    }

/* The last block steps back to end with the cells, in place of a long scalar remainder. The loops
 * test at their ends, as GCC would leave two jumps in each turn. */
#define EACH_BLOCK_(i, cells, block, ...)                                                          \
    for (size_t at_ = 0, last_ = (cells) - (block);; at_ = last_) {                                \
        do {                                                                                       \
            BLOCK_(i, at_, block, __VA_ARGS__)                                                     \
        } while ((at_ += (block)) <= last_);                                                       \
        if (at_ == (cells)) break;                                                                 \
    }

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

/** Runs the statements with `i` at each cell, at some of them twice: they must not read what they
 *  write. `bytes` is the size of the narrowest cell that they touch. */
#if PP_ISA_IS_C
#define EACH_CELL(i, cells, bytes, ...)                                                            \
    for (size_t i = 0; i < (cells); i++) {                                                         \
        __VA_ARGS__;                                                                               \
    }
#else
#define EACH_CELL(i, cells, bytes, ...)                                                            \
    if ((cells) >= 64 / (bytes)) {                                                                 \
        EACH_BLOCK_(i, cells, 64 / (bytes), __VA_ARGS__)                                           \
    } else if ((cells) >= ((bytes) < 4 ? 8U : 4U)) {                                               \
        EACH_BLOCK_(i, cells, (bytes) < 4 ? 8U : 4U, __VA_ARGS__)                                  \
    } else {                                                                                       \
        for (size_t i = 0; i < (cells); i++) {                                                     \
            __VA_ARGS__;                                                                           \
        }                                                                                          \
    }
#endif

/** Likewise, but once at each cell, so the statements may update what they read. `each_line` comes
 *  before every whole 64 bytes, with `i` at their start. */
#define EACH_LINE_AND_CELL(i, cells, bytes, each_line, ...)                                        \
    {                                                                                              \
        size_t at_ = 0;                                                                            \
        WHOLE_BLOCKS_(i, cells, 64 / (bytes), each_line, __VA_ARGS__)                              \
        WHOLE_BLOCKS_(i, cells, (bytes) < 4 ? 8U : 4U, (void)i, __VA_ARGS__)                       \
        for (size_t i = at_; i < (cells); i++) {                                                   \
            __VA_ARGS__;                                                                           \
        }                                                                                          \
    }
#define EACH_CELL_ONCE(i, cells, bytes, ...)                                                       \
    EACH_LINE_AND_CELL(i, cells, bytes, (void)i, __VA_ARGS__)
// NOLINTEND(bugprone-macro-parentheses)

#endif
