/** Kernels between f32 and unsigned pixels, which compilers vectorise badly. They give the bits of
 *  the plain ones in kernels.h. */
#ifndef PP_POINTWISE_PIXELS_H
#define PP_POINTWISE_PIXELS_H

#include "pointwise/kernels.h"

/** By the type of the cells. What an instruction set lacks is NULL. */
typedef struct pp_pixel_kernels {
    pp_map_kernel *to_f32[PP_DTYPE_COUNT], *from_f32[PP_DTYPE_COUNT];
    /** For wide frames. On integers it is `cast to=f32 | smooth`, and a cast back, for levels
     *  that lie within their range. */
    pp_follow_kernel *smooth[PP_DTYPE_COUNT];
    pp_follow_kernel *slow_smooth[PP_DTYPE_COUNT]; /**< likewise for integers, with levels in f64 */
} pp_pixel_kernels;

PP_DECLARE_TABLES(pp_pixel_kernels);

#endif
