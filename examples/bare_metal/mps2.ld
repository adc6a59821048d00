/* Arm's MPS2 boards AN385 (Cortex-M3) and AN386 (Cortex-M4). */
MEMORY {
  FLASH (rx) : ORIGIN = 0x00000000, LENGTH = 4M
  RAM (rw) : ORIGIN = 0x20000000, LENGTH = 4M
}

REGION_ALIAS("BOOT", FLASH);

INCLUDE sections.ld
