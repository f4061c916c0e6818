/* Any bytes are either refused with a message, or are a header that survives being written again.
 */
#include "fuzz/fuzz.h"
#include "io/y4m_header.h"

#include <string.h>

static short_text header_of(const stream_format *format) {
    const int64_t *luma = format->planes[0].shape;
    return y4m_header_write(luma[1], luma[0], format->input_rate, &format->video);
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t count) {
    failure why = {0};
    stream_format format, again;
    size_t size = y4m_header_parse(bytes, count, "it", &format, &why);
    REQUIRE(size <= count && y4m_frame_line_bytes(bytes + size, count - size) <= count - size);
    if (size == 0) {
        REQUIRE(why.kind == FAILURE_OTHER && why.message[0]);
        return 0;
    }
    REQUIRE(why.kind == FAILURE_NONE && format.plane_count >= 1);
    for (int i = 0; i < format.plane_count; i++)
        REQUIRE(plane_cells(&format.planes[i]) >= 1 &&
                plane_cells(&format.planes[i]) <= PP_MAX_COUNT);

    short_text line = header_of(&format);
    size = strlen(line.text);
    REQUIRE(y4m_header_parse((const uint8_t *)line.text, size, "it", &again, &why) == size);
    REQUIRE(again.dtype == format.dtype && frame_bytes(&again) == frame_bytes(&format));
    short_text second_line = header_of(&again);
    REQUIRE(strcmp(second_line.text, line.text) == 0);
    return 0;
}
