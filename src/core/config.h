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

/* The types that those are pooled in. */
#define PP_WITH_F32_LANES (PP_WITH_F32 || PP_WITH_F16)
#define PP_WITH_I16_LANES (PP_WITH_I16 || PP_WITH_I8 || PP_WITH_U8)
#define PP_WITH_I32_LANES (PP_WITH_I32 || PP_WITH_I16_LANES || PP_WITH_U16)
#define PP_WITH_I64_LANES (PP_WITH_I64 || PP_WITH_I32_LANES || PP_WITH_U32)
#define PP_WITH_F64_LANES                                                                          \
    (PP_WITH_F64 || PP_WITH_I64_LANES || PP_WITH_U64 || PP_WITH_TOTALS || PP_WITH_LP ||            \
     PP_WITH_SPREADS)

/* Without messages, no text or formatting of them is linked: an error states only its status. */
#ifndef PP_WITH_MESSAGES
#define PP_WITH_MESSAGES 1
#endif

/* Kinds of pool that firmware may leave out. The builder then refuses them, and the code that only
 * they reach is behind a constant condition. */
#ifndef PP_WITH_INDICES
#define PP_WITH_INDICES 1
#endif
#ifndef PP_WITH_TOTALS /* k=all in time */
#define PP_WITH_TOTALS 1
#endif
#ifndef PP_WITH_LP
#define PP_WITH_LP 1
#endif
#ifndef PP_WITH_QUANTILES
#define PP_WITH_QUANTILES 1
#endif
#ifndef PP_WITH_SPREADS /* var and std */
#define PP_WITH_SPREADS 1
#endif
#ifndef PP_WITH_GAPS /* skipnan and min_count */
#define PP_WITH_GAPS 1
#endif
#ifndef PP_WITH_FRAME_POOLS /* a kernel or a stride on an axis other than time */
#define PP_WITH_FRAME_POOLS 1
#endif

/* Bands of rows, and the threads that share them, are for pictures. So they go with frame pools. */
#define PP_WITH_BANDS PP_WITH_FRAME_POOLS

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
