/** Windows of up to 8 taps in time, on frames of a vector or more. The kernel adds in the same
 *  order as doubling, so the results are bit-identical. */
#include "pool/sliding.h"

void pp_plan_short_window(pp_sliding *sliding, const pp_sliding_needs *needs,
                          pp_time_memory *memory) {
    sliding->plan = &sliding->short_window;
    sliding->needs_dst = true;
    sliding->kernel = sliding->accumulator->kernels->short_windows[needs->taps];
    sliding->short_window = (pp_short_window){
        .row_bytes = (size_t)needs->row_bytes,
        .history = pp_reserve(memory->lanes, needs->taps - 1, (size_t)pp_align(needs->row_bytes))};
}
