#include "core/layout.h"

size_t pp_reserve(pp_state_layout *layout, int64_t count, size_t item_bytes) {
    const int64_t offset = layout->bytes;
    layout->bytes = pp_align(pp_plus(offset, pp_times(count, (int64_t)item_bytes)));
    return (size_t)offset;
}
