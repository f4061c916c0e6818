#include "core/config.h"
#include "pulsepool/types.h"

const char *pp_isa_name(pp_isa isa) {
    static const char *const names[] = {"best", "c", "sse2", "avx2", "avx512", "neon"};
    return (unsigned)isa <= PP_ISA_NEON ? names[isa] : NULL;
}

#if PP_WITH_X86
/* The compiler's runtime has asked the processor, and whether the system saves these registers. */
static pp_isa widest_x86(void) {
    __builtin_cpu_init();
    if (__builtin_cpu_supports("avx512f") && __builtin_cpu_supports("avx512bw") &&
        __builtin_cpu_supports("avx512dq") && __builtin_cpu_supports("avx512vl")) {
        return PP_ISA_AVX512;
    }
    if (__builtin_cpu_supports("avx2")) return PP_ISA_AVX2;
    return __builtin_cpu_supports("sse2") ? PP_ISA_SSE2 : PP_ISA_C;
}
#endif

pp_isa pp_isa_resolve(pp_isa cap) {
#if PP_WITH_X86
    const pp_isa widest = widest_x86();
    if (cap == PP_ISA_BEST) return widest;
    if (cap >= PP_ISA_SSE2 && cap <= PP_ISA_AVX512) return cap < widest ? cap : widest;
#elif PP_WITH_NEON
    if (cap == PP_ISA_BEST || cap == PP_ISA_NEON) return PP_ISA_NEON;
#endif
    (void)cap;
    return PP_ISA_C;
}
