/* Starts the demo on Arm's MPS2 AN386 board, as QEMU emulates it, and measures its stack. */
#include "print.h"

#include <stddef.h>

/* From the linker script. The loader has put the data in place. */
extern uint32_t bss_start[], bss_end[], stack_bottom[], stack_top[];

void initialise_monitor_handles(void);
int main(void);
void reset(void);
void *_sbrk(ptrdiff_t bytes);

enum { UNTOUCHED = 0x5ca1ab1e, OWN_FRAME_WORDS = 16 };

static void fault(void) {
    _exit(2);
}

/* newlib's semihosting links malloc. Were it ever called, the demo would stop here. */
void *_sbrk(ptrdiff_t bytes) {
    (void)bytes;
    _exit(3);
}

void reset(void) {
    /* NOLINTNEXTLINE(performance-no-int-to-ptr): the register that turns the FPU on */
    *(volatile uint32_t *)0xE000ED88 |= 0xFU << 20;
    __asm__ volatile("dsb; isb");
    memset(bss_start, 0, (uintptr_t)bss_end - (uintptr_t)bss_start);
    initialise_monitor_handles();

    volatile uint32_t *stack = stack_bottom;
    const size_t words = ((uintptr_t)stack_top - (uintptr_t)stack_bottom) / sizeof *stack;
    for (size_t i = 0; i < words - OWN_FRAME_WORDS; i++)
        stack[i] = UNTOUCHED;
    const int status = main();
    size_t unused = 0;
    while (stack[unused] == UNTOUCHED)
        unused++;
    report(STDERR_FILENO, "stack bytes: ", (uint32_t)((words - unused) * sizeof *stack));
    _exit(status);
}

__attribute__((section(".vectors"), used)) static const struct {
    uint32_t *stack;
    void (*handlers[3])(void);
} vectors = {stack_top, {reset, fault, fault}};
