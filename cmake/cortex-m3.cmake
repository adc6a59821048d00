# Toolchain file: a bare-metal Cortex-M3, run by QEMU.
set(polymul_cpu_flags -mcpu=cortex-m3 -mfloat-abi=soft)
set(polymul_board mps2-an385)
include(${CMAKE_CURRENT_LIST_DIR}/cortex-m.cmake)
