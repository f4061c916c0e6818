/* Follows the pages of an Ogg stream as they are read. libsndfile ends without an error both where
 * a stream is cut off and where a second one is chained to it; the pages tell these from a
 * proper end. */
#ifndef CLI_IO_OGG_PAGES_H
#define CLI_IO_OGG_PAGES_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum { OGG_FIXED_HEADER_BYTES = 27 };

/* Starts as all zeros. */
typedef struct ogg_pages {
    int64_t seen;       /* bytes from the start, with no gap */
    int64_t page_start; /* of the next page whose header is not yet whole */
    unsigned char header[OGG_FIXED_HEADER_BYTES + 255];
    size_t header_bytes;
    int64_t stream_end; /* of the first page that ends a stream; or 0 */
    bool chained;       /* a stream starts after that */
    bool damaged;       /* something other than a page lies before that */
} ogg_pages;

/* Takes bytes that were read at `offset`, in any order. */
void ogg_pages_follow(ogg_pages *pages, int64_t offset, const unsigned char *bytes, size_t count);

bool ogg_pages_reached_end(const ogg_pages *pages);

#endif
