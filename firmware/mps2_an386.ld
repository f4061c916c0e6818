MEMORY {
    FLASH (rx) : ORIGIN = 0x00000000, LENGTH = 256K
    RAM (rw) : ORIGIN = 0x20000000, LENGTH = 64K
}
ENTRY(reset)

SECTIONS {
    .vectors : { KEEP(*(.vectors)) } > FLASH
    /* Sections of their own, so that `size -A` shows what the library costs, and what it pulls in. */
    .pulsepool : { *libpulsepool.a:*(.text* .rodata*) *ltrans*(.text* .rodata*) } > FLASH
    .arithmetic : { *libm.a:*(.text* .rodata*) *libgcc.a:*(.text* .rodata*) } > FLASH
    .text : { *(.text* .rodata*) } > FLASH
    .ARM.exidx : { *(.ARM.exidx*) } > FLASH
    .data : { *(.data*) } > RAM
    .bss : { bss_start = .; *(.bss* COMMON) bss_end = .; } > RAM
    .stack (NOLOAD) : ALIGN(8) { stack_bottom = .; . += 8K; stack_top = .; } > RAM
    /* newlib's system calls name where a heap would start. */
    end = .;
}
