# Toolchain file: a bare-metal Cortex-M4 with its FPU, run by QEMU.
set(polymul_cpu_flags -mcpu=cortex-m4 -mfpu=fpv4-sp-d16 -mfloat-abi=hard)
set(polymul_board mps2-an386)
include(${CMAKE_CURRENT_LIST_DIR}/cortex-m.cmake)
