#include "core/dtype.h"

#include <string.h>

#include "core/config.h"

static const struct {
    char name[4];
    unsigned char bytes;
    bool built;
} dtypes[PP_DTYPE_COUNT] = {
    [PP_F16] = {"f16", 2, PP_WITH_F16}, [PP_F32] = {"f32", 4, PP_WITH_F32},
    [PP_F64] = {"f64", 8, PP_WITH_F64}, [PP_I8] = {"i8", 1, PP_WITH_I8},
    [PP_I16] = {"i16", 2, PP_WITH_I16}, [PP_I32] = {"i32", 4, PP_WITH_I32},
    [PP_I64] = {"i64", 8, PP_WITH_I64}, [PP_U8] = {"u8", 1, PP_WITH_U8},
    [PP_U16] = {"u16", 2, PP_WITH_U16}, [PP_U32] = {"u32", 4, PP_WITH_U32},
    [PP_U64] = {"u64", 8, PP_WITH_U64},
};

static bool is_dtype(pp_dtype dtype) {
    return dtype >= PP_F16 && dtype <= PP_U64;
}

const char *pp_dtype_name(pp_dtype dtype) {
    return is_dtype(dtype) ? dtypes[dtype].name : NULL;
}

pp_dtype pp_dtype_from_name(const char *name) {
    for (int dtype = PP_F16; name && dtype < PP_DTYPE_COUNT; dtype++) {
        if (strcmp(name, dtypes[dtype].name) == 0) return (pp_dtype)dtype;
    }
    return (pp_dtype)0;
}

size_t pp_dtype_bytes(pp_dtype dtype) {
    return is_dtype(dtype) ? dtypes[dtype].bytes : 0;
}

bool pp_dtype_is_built(pp_dtype dtype) {
    return is_dtype(dtype) && dtypes[dtype].built;
}
