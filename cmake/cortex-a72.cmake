# Toolchain file: AArch64 Linux on a Cortex-A72, run by QEMU.
set(CMAKE_SYSTEM_NAME Linux)
set(CMAKE_SYSTEM_PROCESSOR aarch64)
set(CMAKE_CXX_COMPILER aarch64-linux-gnu-g++ -mcpu=cortex-a72)
set(CMAKE_EXE_LINKER_FLAGS_INIT -static)

# QEMU's default processor would also accept instructions that a Cortex-A72 lacks.
set(CMAKE_CROSSCOMPILING_EMULATOR qemu-aarch64 -cpu cortex-a72)
