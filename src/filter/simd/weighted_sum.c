/** The kernels of filter/weighted_sum.h, for one instruction set. */
#include "filter/weighted_sum.h"

#include <stdbool.h>

#include "core/arithmetic.h"
#include "core/simd/vec.h"

enum { RUN_TERMS = 32, GROUP_TERMS = 16 * RUN_TERMS, CHUNK_BYTES = 1024 };

/* Terms that are added one after another, and then to the `earlier` runs of their group. */
typedef struct run {
    char *dst;
    const char *src, *earlier; /* `earlier` may be NULL, and is never `dst` */
    pp_terms terms;
} run;

/* The vectors that are summed at once. They are consecutive, but the last starts at byte `last`. */
typedef struct tile {
    size_t width, last;
    size_t part; /* its bytes if it is less than one vector, and otherwise 0 */
} tile;

/* Left alone, GCC loads shared cells twice, and keeps each sum both as integers and as floats. */
#ifdef PP_FOR_avx2
#define IN_REGISTER(v) __asm__ volatile("" : "+x"(v))
#else
#define IN_REGISTER(v) ((void)0)
#endif

#define TYPED(name) PP_PASTE(name, TYPE)

#if PP_WITH_F32
#define TYPE f32
#define LANE float
#include "filter/simd/weighted_sum_template.h"
#endif

#if PP_WITH_F64
#define TYPE f64
#define LANE double
#include "filter/simd/weighted_sum_template.h"
#endif

const pp_weighted_sum_kernels PP_PASTE(pp_weighted_sum_kernels, PP_ISA) = {
#if PP_WITH_F32
    .f32 = weighted_sum_f32,
#endif
#if PP_WITH_F64
    .f64 = weighted_sum_f64,
#else
    .f64 = NULL, /* an initialiser may not be empty */
#endif
};
