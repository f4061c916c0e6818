/** Cell types, instruction sets and limits.
 *
 *  Two rules hold for every public struct. Start from all zeros (`= {0}`, or designated
 *  initialisers) and set what you need. Leave `reserved` at zero: later releases put their new
 *  fields there, so a struct never changes size. */
#ifndef PULSEPOOL_TYPES_H
#define PULSEPOOL_TYPES_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* A static library exports nothing, so two plug-ins that each hold a copy cannot mix them up. */
#if defined(PP_BUILDING_SHARED) && defined(_WIN32)
#define PP_EXPORT __declspec(dllexport)
#elif defined(PP_BUILDING_SHARED) && defined(__GNUC__)
#define PP_EXPORT __attribute__((visibility("default")))
#else
#define PP_EXPORT
#endif

#ifdef __cplusplus
#define PP_API extern "C" PP_EXPORT
#else
#define PP_API PP_EXPORT
#endif

enum {
    PP_MAX_RANK = 7,            /**< axes of a frame */
    PP_MAX_AXES = 8,            /**< axes of a stream: time, then the frame's */
    PP_MAX_STAGES = 256,        /**< stages in a chain */
    PP_MAX_CHAIN_BYTES = 65536, /**< bytes of chain text */
    PP_MAX_COUNT = 2147483647   /**< frames in a span or a stride, and cells in a frame */
};

/** The type of a frame's cells. An f16 is IEEE binary16, held in 16 bits. */
typedef enum pp_dtype {
    PP_F16 = 1,
    PP_F32,
    PP_F64,
    PP_I8,
    PP_I16,
    PP_I32,
    PP_I64,
    PP_U8,
    PP_U16,
    PP_U32,
    PP_U64
} pp_dtype;

/** An instruction set. Each gives the same bits. */
typedef enum pp_isa {
    PP_ISA_BEST = 0, /**< the widest that this machine has */
    PP_ISA_C,
    PP_ISA_SSE2,
    PP_ISA_AVX2,
    PP_ISA_AVX512,
    PP_ISA_NEON
} pp_isa;

/* Any thread may call these. Returned text is static. */

/** The library's version, as "1.2.3". */
PP_API const char *pp_version(void);

/** "f32" and so on; NULL if `dtype` is none. */
PP_API const char *pp_dtype_name(pp_dtype dtype);

/** The type of that name; 0 if there is none. */
PP_API pp_dtype pp_dtype_from_name(const char *name);

/** Bytes in a cell; 0 if `dtype` is none. */
PP_API size_t pp_dtype_bytes(pp_dtype dtype);

/** "best", "c", "sse2", "avx2", "avx512" or "neon"; NULL if `isa` is none. */
PP_API const char *pp_isa_name(pp_isa isa);

/** What a plan uses when capped at `cap`: the widest set, no wider than `cap`, that both this
 *  build and this machine have. A cap from another architecture gives PP_ISA_C. */
PP_API pp_isa pp_isa_resolve(pp_isa cap);

#endif
