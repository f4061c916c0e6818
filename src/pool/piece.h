/** How frames reach the time axis: small ones several at once, a large one in consecutive parts. */
#ifndef PP_POOL_PIECE_H
#define PP_POOL_PIECE_H

#include <stddef.h>

/** Either whole frames, or the bytes from `offset` on of a single one. */
typedef struct pp_piece {
    size_t frames;
    size_t offset, bytes; /**< within each frame */
} pp_piece;

#endif
