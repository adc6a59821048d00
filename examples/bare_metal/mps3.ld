/* Arm's MPS3 board AN547 (Cortex-M55). Its tightly coupled memories are too small for the tests. */
MEMORY {
  BOOT (rx) : ORIGIN = 0x00000000, LENGTH = 512K
  FLASH (rx) : ORIGIN = 0x01000000, LENGTH = 2M
  RAM (rw) : ORIGIN = 0x21000000, LENGTH = 4M
}

INCLUDE sections.ld
