/* Has the compiler check a function's format. To MinGW, plain `printf` means Microsoft's formats,
 * though it gives a C11 program the standard's. */
#ifndef TESTS_ORACLE_PRINTF_LIKE_H
#define TESTS_ORACLE_PRINTF_LIKE_H

#if defined(__MINGW32__) && !defined(__clang__)
#define PRINTF_LIKE(format_at, first_at) __attribute__((format(gnu_printf, format_at, first_at)))
#else
#define PRINTF_LIKE(format_at, first_at) __attribute__((format(printf, format_at, first_at)))
#endif

#endif
