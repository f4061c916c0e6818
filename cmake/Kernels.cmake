# The instruction sets of the target, and how a kernel source is compiled once for each.
include(CheckCSourceCompiles)

# The compiler knows the target, where CMAKE_SYSTEM_PROCESSOR may not: a 32-bit system on a 64-bit
# kernel, or -m32. A build for several architectures at once passes neither check, and gets plain C.
function(pulsepool_check_target condition result)
    set(CMAKE_TRY_COMPILE_TARGET_TYPE STATIC_LIBRARY)
    set(CMAKE_REQUIRED_QUIET ON)
    check_c_source_compiles("#if !(${condition})\n#error\n#endif\ntypedef int some;" ${result})
endfunction()
pulsepool_check_target("defined __GNUC__ && (defined __x86_64__ || defined __i386__)" PULSEPOOL_TARGETS_X86)
pulsepool_check_target("defined __aarch64__ && defined __ARM_NEON" PULSEPOOL_TARGETS_NEON)

set(pulsepool_isas c)
if(PULSEPOOL_VECTORS AND PULSEPOOL_TARGETS_X86)
    list(APPEND pulsepool_isas sse2 avx2 avx512)
    set(pulsepool_flags_sse2 -msse2)
    set(pulsepool_flags_avx2 -mavx2)
    set(pulsepool_flags_avx512 -mavx512f -mavx512bw -mavx512dq -mavx512vl)
    # Unoptimised, GCC's intrinsics are macros that convert their own masks.
    list(APPEND pulsepool_flags_avx512 $<$<NOT:$<CONFIG:Release>>:-Wno-sign-conversion>)
    if(WIN32 AND CMAKE_C_COMPILER_ID STREQUAL "GNU")
        # There GCC aligns the stack to 16 bytes only, yet spills wider vectors as if aligned.
        target_compile_options(pulsepool_internal INTERFACE -Wa,-muse-unaligned-vector-move)
    endif()
    target_compile_definitions(pulsepool_internal INTERFACE PP_WITH_X86=1)
elseif(PULSEPOOL_VECTORS AND PULSEPOOL_TARGETS_NEON)
    list(APPEND pulsepool_isas neon)
    target_compile_definitions(pulsepool_internal INTERFACE PP_WITH_NEON=1)
endif()

# The kernels say themselves what to unroll and vectorise. -O3 would only double their size and the
# time to build them, and a loop turned into memcpy would leave its vectors on the stack.
if(CMAKE_C_COMPILER_ID STREQUAL "GNU")
    set(pulsepool_kernel_flags "$<$<CONFIG:Release>:-O2>" -fno-tree-loop-distribute-patterns
        "$<$<CONFIG:Release,RelWithDebInfo>:-ftree-loop-vectorize>" -fvect-cost-model=cheap
        --param=vect-epilogues-nomask=0)
elseif(CMAKE_C_COMPILER_ID MATCHES "Clang")
    # Which inline functions a kernel source uses depends on the instruction set and the build's types.
    set(pulsepool_kernel_flags -Wno-unused-function)
    # Tracing the comparisons of samples is slow to build and to run, and steers no fuzzer.
    if(PULSEPOOL_SANITIZE MATCHES fuzzer)
        list(APPEND pulsepool_kernel_flags -fno-sanitize=fuzzer-no-link)
    endif()
endif()

# Compiles `source` into the library once for each instruction set, with PP_ISA naming it.
function(pulsepool_add_kernels family source)
    foreach(isa IN LISTS pulsepool_isas)
        set(target pulsepool_${family}_${isa})
        add_library(${target} OBJECT ${source})
        target_link_libraries(${target} PRIVATE pulsepool_internal)
        target_compile_options(${target} PRIVATE ${pulsepool_flags_${isa}} ${pulsepool_kernel_flags})
        target_compile_definitions(${target} PRIVATE PP_ISA=${isa} PP_FOR_${isa} PP_ISA_IS_C=$<STREQUAL:${isa},c>
                                                     PP_VEC_HEADER="core/simd/vec_${isa}.h")
        target_sources(pulsepool PRIVATE $<TARGET_OBJECTS:${target}>)
    endforeach()
endfunction()
