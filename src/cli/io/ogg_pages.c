#include "io/ogg_pages.h"

#include <string.h>

enum { FLAGS_OFFSET = 5, STARTS_STREAM = 2, ENDS_STREAM = 4 };

static bool header_is_whole(const ogg_pages *pages) {
    return pages->header_bytes >= OGG_FIXED_HEADER_BYTES &&
           pages->header_bytes - OGG_FIXED_HEADER_BYTES ==
               pages->header[OGG_FIXED_HEADER_BYTES - 1];
}

/* The header ends with a table of the sizes of the page's segments. */
static void take_header(ogg_pages *pages) {
    if (memcmp(pages->header, "OggS", 4) != 0) {
        pages->damaged = pages->stream_end == 0;
        pages->page_start = INT64_MAX;
        return;
    }
    pages->page_start += (int64_t)pages->header_bytes;
    for (size_t i = OGG_FIXED_HEADER_BYTES; i < pages->header_bytes; i++)
        pages->page_start += pages->header[i];
    int flags = pages->header[FLAGS_OFFSET];
    if (pages->stream_end > 0 && (flags & STARTS_STREAM)) pages->chained = true;
    if (pages->stream_end == 0 && (flags & ENDS_STREAM)) pages->stream_end = pages->page_start;
    pages->header_bytes = 0;
}

void ogg_pages_follow(ogg_pages *pages, int64_t offset, const unsigned char *bytes, size_t count) {
    int64_t end = offset + (int64_t)count;
    if (offset > pages->seen) return;
    while (pages->seen < end) {
        if (pages->seen < pages->page_start) {
            pages->seen = end < pages->page_start ? end : pages->page_start;
            continue;
        }
        pages->header[pages->header_bytes++] = bytes[pages->seen++ - offset];
        if (header_is_whole(pages)) take_header(pages);
    }
}

bool ogg_pages_reached_end(const ogg_pages *pages) {
    return pages->stream_end > 0 && pages->seen >= pages->stream_end;
}
