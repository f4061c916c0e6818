#include "base/cells.h"

#include "core/half.h"

#include <math.h>

double cell_value(pp_dtype dtype, const void *cells, size_t index) {
    switch (dtype) {
    case PP_F16: return pp_half_to_float(((const uint16_t *)cells)[index]);
    case PP_F32: return ((const float *)cells)[index];
    case PP_F64: return ((const double *)cells)[index];
    case PP_I8: return ((const int8_t *)cells)[index];
    case PP_I16: return ((const int16_t *)cells)[index];
    case PP_I32: return ((const int32_t *)cells)[index];
    case PP_I64: return (double)((const int64_t *)cells)[index];
    case PP_U8: return ((const uint8_t *)cells)[index];
    case PP_U16: return ((const uint16_t *)cells)[index];
    case PP_U32: return ((const uint32_t *)cells)[index];
    case PP_U64: return (double)((const uint64_t *)cells)[index];
    }
    return NAN;
}
