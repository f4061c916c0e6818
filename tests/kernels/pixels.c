/* The kernels on pixels, against the plain casts and follower that they stand for. */
#include "pointwise/pixels.h"

#include "kernels/cells.h"

enum { MOST_CELLS = 300 };

static pp_map_kernel *plain_cast(pp_dtype from, pp_dtype to) {
    return pp_type_kernels_for(to, PP_ISA_C)->cast_from[from];
}

static bool try_cast(pp_isa isa, const void *subject) {
    const pp_dtype *types = subject, from = types[0], to = types[1];
    const pp_pixel_kernels *table = PP_TABLE_FOR(pp_pixel_kernels, isa);
    pp_map_kernel *cast = isa == REFERENCE ? plain_cast(from, to)
                          : to == PP_F32   ? table->to_f32[from]
                                           : table->from_f32[to];
    if (!cast) return false;
    const size_t cells = draw_cells(MOST_CELLS);
    void *src = input(from, cells), *dst = output(to, cells);
    for (size_t i = 0; from == PP_F32 && i < cells; i += 2)
        ((float *)src)[i] = (float)roll(trial_dice(), -8, sometimes(50) ? 1030 : 263000) / 4;
    CALL(cast(dst, src, cells, NULL));
    return true;
}

/* `subject` is the type of the cells, and then that of the levels. */
static bool try_smooth(pp_isa isa, const void *subject) {
    const pp_dtype *types = subject, dtype = types[0];
    const bool is_slow = types[1] == PP_F64;
    const pp_pixel_kernels *table = PP_TABLE_FOR(pp_pixel_kernels, isa);
    pp_follow_kernel *smooth = (is_slow ? table->slow_smooth : table->smooth)[dtype];
    if (!smooth && isa != REFERENCE) return false;
    const size_t frame_cells = draw(1, 50, 32), frames = draw(1, 6, 6),
                 cells = frames * frame_cells;
    const double up = (double)draw(0, 100, 50) / 100;
    const pp_follower follower = {up, sometimes(50) ? up : (double)draw(0, 100, 99) / 100};
    const void *src = input(dtype, cells);
    void *levels = input(types[1], frame_cells);
    float before[MOST_CELLS], after[MOST_CELLS];
    for (size_t i = 0; dtype != PP_F32 && i < frame_cells; i++) {
        const float level = sometimes(20) ? 2e-38F : (float)roll(trial_dice(), 0, 1020) / 4;
        plain_cast(PP_F32, types[1])((char *)levels + i * pp_dtype_bytes(types[1]), &level, 1,
                                     NULL);
    }
    void *dst = output(dtype, cells);
    if (isa != REFERENCE) {
        CALL(smooth(dst, src, frames, frame_cells, levels, &follower));
        return true;
    }
    const pp_type_kernels *plain = pp_type_kernels_for(PP_F32, PP_ISA_C);
    smooth = is_slow ? plain->slow_smooth : plain->smooth;
    CALL({
        plain_cast(dtype, PP_F32)(before, src, cells, NULL);
        smooth(after, before, frames, frame_cells, levels, &follower);
        plain_cast(PP_F32, dtype)(dst, after, cells, NULL);
    });
    return true;
}

void check_pixels(void) {
    static const pp_dtype dtypes[] = {PP_U8, PP_U16, PP_F32};
    for (size_t i = 0; i < COUNT_OF(dtypes); i++) {
        const char *name = pp_dtype_name(dtypes[i]);
        check_against_reference(try_smooth, (pp_dtype[]){dtypes[i], PP_F32}, "pixels.smooth.%s",
                                name);
        if (dtypes[i] == PP_F32) continue;
        check_against_reference(try_smooth, (pp_dtype[]){dtypes[i], PP_F64},
                                "pixels.slow_smooth.%s", name);
        check_against_reference(try_cast, (pp_dtype[]){dtypes[i], PP_F32}, "pixels.to_f32.%s",
                                name);
        check_against_reference(try_cast, (pp_dtype[]){PP_F32, dtypes[i]}, "pixels.from_f32.%s",
                                name);
    }
}
