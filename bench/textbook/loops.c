#include "textbook/loops.h"

#include "core/support.h"

#include <math.h>
#include <string.h>

#define PASTE(name, type, op) name##_##type##_##op
#define EXPAND(name, type, op) PASTE(name, type, op)
#define NAME(name) EXPAND(name, TYPE, OP)

#define TYPE f32
#define CELL float
#define SUM float
#define REAL float
#define LOWEST (-INFINITY)
#define IS_INTEGER 0
#include "textbook/type_template.h"

#define TYPE f64
#define CELL double
#define SUM double
#define REAL double
#define LOWEST (-HUGE_VAL)
#define IS_INTEGER 0
#include "textbook/type_template.h"

#define TYPE i8
#define CELL int8_t
#define SUM int32_t
#define REAL float
#define LOWEST INT8_MIN
#define IS_INTEGER 1
#include "textbook/type_template.h"

#define TYPE u8
#define CELL uint8_t
#define SUM int32_t
#define REAL float
#define LOWEST 0
#define IS_INTEGER 1
#include "textbook/type_template.h"

#define TYPE i16
#define CELL int16_t
#define SUM int32_t
#define REAL float
#define LOWEST INT16_MIN
#define IS_INTEGER 1
#include "textbook/type_template.h"

#define TYPE u16
#define CELL uint16_t
#define SUM int32_t
#define REAL float
#define LOWEST 0
#define IS_INTEGER 1
#include "textbook/type_template.h"

#define TYPE i32
#define CELL int32_t
#define SUM int64_t
#define REAL double
#define LOWEST INT32_MIN
#define IS_INTEGER 1
#include "textbook/type_template.h"

#define TYPE u32
#define CELL uint32_t
#define SUM int64_t
#define REAL double
#define LOWEST 0
#define IS_INTEGER 1
#include "textbook/type_template.h"

const loops *loops_for(pp_dtype dtype, pp_pool_op op) {
    static const loops *const table[][2] = {
        [PP_F32] = {&loops_f32_max, &loops_f32_avg}, [PP_F64] = {&loops_f64_max, &loops_f64_avg},
        [PP_I8] = {&loops_i8_max, &loops_i8_avg},    [PP_U8] = {&loops_u8_max, &loops_u8_avg},
        [PP_I16] = {&loops_i16_max, &loops_i16_avg}, [PP_U16] = {&loops_u16_max, &loops_u16_avg},
        [PP_I32] = {&loops_i32_max, &loops_i32_avg}, [PP_U32] = {&loops_u32_max, &loops_u32_avg},
    };
    return table[dtype][op == PP_POOL_AVG];
}
