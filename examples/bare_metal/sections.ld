/* Where a program lies in a board's memory. There is no heap. */
ENTRY(reset)

SECTIONS {
  .vectors : { KEEP(*(.vectors)) } > BOOT
  .text : { *(.text .text.*) } > FLASH
  .rodata : { *(.rodata .rodata.*) } > FLASH
  .ARM.exidx : { *(.ARM.exidx*) } > FLASH
  .init_array : ALIGN(4) {
    constructors_start = .;
    KEEP(*(SORT_BY_INIT_PRIORITY(.init_array.*) .init_array))
    constructors_end = .;
  } > FLASH

  /* The program reserves the stack, as an array in this section. It comes first, so that an overflow
     leaves RAM and faults instead of overwriting data. */
  .stack (NOLOAD) : {
    stack_bottom = .;
    KEEP(*(.stack))
    . = ALIGN(8);
    stack_top = .;
  } > RAM
  ASSERT(SIZEOF(.stack) > 0, "the program must reserve its stack in the section .stack")

  .data : ALIGN(4) {
    data_start = .;
    *(.data .data.*)
    . = ALIGN(4);
    data_end = .;
  } > RAM AT > FLASH
  data_in_flash = LOADADDR(.data);

  .bss (NOLOAD) : ALIGN(4) {
    bss_start = .;
    *(.bss .bss.* COMMON)
    . = ALIGN(4);
    bss_end = .;
  } > RAM
}
