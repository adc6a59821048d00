# Toolchain file: a bare-metal Cortex-M4 whose FPU is absent or off, run by QEMU.
set(polymul_cpu_flags -mcpu=cortex-m4 -mfloat-abi=soft)
set(polymul_board mps2-an386)
include(${CMAKE_CURRENT_LIST_DIR}/cortex-m.cmake)
