/* The transposes between two planes and interleaved frames. */
#include "core/transpose.h"
#include "kernels/harness.h"

struct variant {
    size_t log2_cell_bytes;
    bool interleaves;
};

/* The buffers are bytes, as a caller's planes may lie at any address. */
static bool try_stereo(pp_isa isa, const void *subject) {
    const struct variant *variant = subject;
    const pp_stereo_kernels *table = PP_TABLE_FOR(pp_stereo_kernels, isa);
    pp_stereo_kernel *kernel =
        (variant->interleaves ? table->interleave : table->deinterleave)[variant->log2_cell_bytes];
    const size_t cells = draw_cells(200), plane_bytes = cells << variant->log2_cell_bytes;
    char *frames = input(PP_U8, 2 * plane_bytes);
    char *left = input(PP_U8, plane_bytes);
    char *right = input(PP_U8, plane_bytes);
    CALL(kernel(frames, left, right, cells));
    return true;
}

void check_stereo(void) {
    for (size_t i = 0; i < 8; i++) {
        const struct variant variant = {.log2_cell_bytes = i % 4, .interleaves = i < 4};
        check_against_c(try_stereo, &variant, "stereo.%s.%d_bit",
                        variant.interleaves ? "interleave" : "deinterleave",
                        8 << variant.log2_cell_bytes);
    }
}
