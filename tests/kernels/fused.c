/* The fused f32 maps and the gain, which plain C does not have. */
#include "pointwise/fused.h"

#include <math.h>

#include "kernels/cells.h"

enum { MOST_MAPS = 8 };

static float apply(pp_fused_op op, float x, float y) {
    switch (op) {
    case PP_FUSED_ABS: return fabsf(x);
    case PP_FUSED_SQUARE: return x * x;
    case PP_FUSED_SQRT: return sqrtf(x);
    case PP_FUSED_RECIPROCAL: return 1 / x;
    case PP_FUSED_ADD: return x + y;
    case PP_FUSED_SUB: return x - y;
    case PP_FUSED_MUL: return x * y;
    case PP_FUSED_DIV: return x / y;
    case PP_FUSED_AT_LEAST: return x < y ? y : x;
    default: return x > y ? y : x;
    }
}

static void reference_maps(char *dst, const char *src, size_t bytes, const pp_fused_map *maps,
                           const double *params) {
    for (size_t i = 0; i < bytes / sizeof(float); i++) {
        float x = ((const float *)src)[i];
        for (const pp_fused_map *map = maps; map->op != PP_FUSED_NONE; map++)
            x = apply(map->op, x, map->param < 0 ? map->number : (float)params[map->param]);
        ((float *)dst)[i] = x;
    }
}

static bool try_maps(pp_isa isa, const void *subject) {
    (void)subject;
    pp_fused_kernel *kernel =
        isa == REFERENCE ? reference_maps : PP_TABLE_FOR(pp_fused_kernels, isa)->maps;
    if (!kernel) return false;
    pp_fused_map maps[MOST_MAPS + 1] = {{.op = PP_FUSED_NONE}};
    double params[MOST_MAPS];
    for (size_t i = draw(1, sometimes(50) ? 2 : MOST_MAPS, 3); i-- > 0;) {
        maps[i].op = (pp_fused_op)roll(trial_dice(), PP_FUSED_ABS, PP_FUSED_AT_MOST);
        maps[i].param = sometimes(30) ? (int)i : -1;
        maps[i].number = (float)draw_number();
        params[i] = draw_number();
    }
    const size_t cells = draw_cells(300);
    const char *src = input(PP_F32, cells);
    char *dst = output(PP_F32, cells);
    CALL(kernel(dst, src, cells * sizeof(float), maps, params));
    return true;
}

static bool try_gain(pp_isa isa, const void *subject) {
    (void)subject;
    const size_t channels = draw(2, sometimes(50) ? 4 : 16, 2), rows = draw_cells(100);
    const float *src = input(PP_F32, rows * channels);
    const float *gains = input(PP_F32, rows);
    float *dst = output(PP_F32, rows * channels);
    if (isa == REFERENCE) {
        CALL(for (size_t i = 0; i < rows * channels; i++) dst[i] = src[i] * gains[i / channels]);
        return true;
    }
    pp_gain_kernel *gain = PP_TABLE_FOR(pp_fused_kernels, isa)->gain;
    const pp_shuffle repeat = pp_shuffle_repeat(sizeof(float), channels, isa);
    if (!gain || !repeat.kernel) return false;
    CALL(gain((char *)dst, (const char *)src, (const char *)gains, &repeat, rows));
    return true;
}

void check_fused(void) {
    check_against_reference(try_maps, NULL, "fused.maps");
    check_against_reference(try_gain, NULL, "fused.gain");
}
