/** Compiler extensions, behind macros that may expand to nothing. */
#ifndef PP_CORE_COMPILER_H
#define PP_CORE_COMPILER_H

/* A sanitizer would take minutes to instrument every inlined and unrolled copy of a kernel. */
#if defined(__GNUC__) && !defined(PP_SANITIZED)
#define PP_INLINE static inline __attribute__((always_inline))
#define PP_NOINLINE __attribute__((noinline))
#if defined(__clang__)
/* Clang unrolls these unasked, and a count would make it do so before inlining. */
#define PP_UNROLLED
#else
#define PP_UNROLLED _Pragma("GCC unroll 32")
#endif
#define PP_UNROLLED_TWICE _Pragma("GCC unroll 2")
#define PP_PREFETCH(address) __builtin_prefetch((const void *)(address), 0, 3)
#define PP_PRINTF(format_at, first_at) __attribute__((format(__printf__, format_at, first_at)))
#else
#define PP_INLINE static inline
#define PP_NOINLINE
#define PP_UNROLLED
#define PP_UNROLLED_TWICE
#define PP_PREFETCH(address) ((void)(address))
#define PP_PRINTF(format_at, first_at)
#endif

/** Before a loop whose turns are independent: vectorise it as it stands, with no checks. */
#if defined(__clang__)
#define PP_VECTORISED _Pragma("nounroll")
#elif defined(__GNUC__)
#define PP_VECTORISED _Pragma("GCC ivdep") _Pragma("GCC unroll 1")
#else
#define PP_VECTORISED
#endif

/** PP_HOT is inlined on a push's path, and PP_SHORTCUTS allows quicker ways to the same bits,
 *  unless the build is for size. */
#ifdef __OPTIMIZE_SIZE__
#define PP_HOT static inline
#define PP_SHORTCUTS 0
#else
#define PP_HOT PP_INLINE
#define PP_SHORTCUTS 1
#endif

#define PP_PASTE_(a, b) a##_##b
/** a_b, after expanding both. */
#define PP_PASTE(a, b) PP_PASTE_(a, b)

#endif
