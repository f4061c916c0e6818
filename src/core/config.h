/** What this build holds. The build system may override each of these. */
#ifndef PP_CORE_CONFIG_H
#define PP_CORE_CONFIG_H

/* Firmware lists its types, each as PP_WITH_<TYPE>=1, and sets PP_WITH_ALL_TYPES to 0. */
#ifndef PP_WITH_ALL_TYPES
#define PP_WITH_ALL_TYPES 1
#endif
#ifndef PP_WITH_F16
#define PP_WITH_F16 PP_WITH_ALL_TYPES
#endif
#ifndef PP_WITH_F32
#define PP_WITH_F32 PP_WITH_ALL_TYPES
#endif
#ifndef PP_WITH_F64
#define PP_WITH_F64 PP_WITH_ALL_TYPES
#endif
#ifndef PP_WITH_I8
#define PP_WITH_I8 PP_WITH_ALL_TYPES
#endif
#ifndef PP_WITH_I16
#define PP_WITH_I16 PP_WITH_ALL_TYPES
#endif
#ifndef PP_WITH_I32
#define PP_WITH_I32 PP_WITH_ALL_TYPES
#endif
#ifndef PP_WITH_I64
#define PP_WITH_I64 PP_WITH_ALL_TYPES
#endif
#ifndef PP_WITH_U8
#define PP_WITH_U8 PP_WITH_ALL_TYPES
#endif
#ifndef PP_WITH_U16
#define PP_WITH_U16 PP_WITH_ALL_TYPES
#endif
#ifndef PP_WITH_U32
#define PP_WITH_U32 PP_WITH_ALL_TYPES
#endif
#ifndef PP_WITH_U64
#define PP_WITH_U64 PP_WITH_ALL_TYPES
#endif

/* The types that those are pooled in. f64 always is one. */
#define PP_WITH_F32_LANES (PP_WITH_F32 || PP_WITH_F16)
#define PP_WITH_I16_LANES (PP_WITH_I16 || PP_WITH_I8 || PP_WITH_U8)
#define PP_WITH_I32_LANES (PP_WITH_I32 || PP_WITH_I16_LANES || PP_WITH_U16)
#define PP_WITH_I64_LANES (PP_WITH_I64 || PP_WITH_I32_LANES || PP_WITH_U32)

#ifndef PP_WITH_X86
#define PP_WITH_X86 0
#endif
#ifndef PP_WITH_NEON
#define PP_WITH_NEON 0
#endif

#define PP_DECLARE_TABLES(family)                                                                  \
    extern const family family##_c, family##_sse2, family##_avx2, family##_avx512, family##_neon

/* A kernel table for `isa`, from the family of tables named `family`_<isa>. */
#if PP_WITH_X86
#define PP_TABLE_FOR(family, isa)                                                                  \
    ((isa) == PP_ISA_AVX512 ? &family##_avx512                                                     \
     : (isa) == PP_ISA_AVX2 ? &family##_avx2                                                       \
     : (isa) == PP_ISA_SSE2 ? &family##_sse2                                                       \
                            : &family##_c)
#elif PP_WITH_NEON
#define PP_TABLE_FOR(family, isa) ((isa) == PP_ISA_NEON ? &family##_neon : &family##_c)
#else
#define PP_TABLE_FOR(family, isa) ((void)(isa), &family##_c)
#endif

#endif
