# Toolchain file: a bare-metal Cortex-M55 with Helium, run by QEMU.
set(polymul_cpu_flags -mcpu=cortex-m55 -mfloat-abi=hard)
set(polymul_board mps3-an547)
include(${CMAKE_CURRENT_LIST_DIR}/cortex-m.cmake)
