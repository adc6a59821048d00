# What the toolchain files for Cortex-M share. Each sets polymul_cpu_flags and polymul_board first.
set(CMAKE_SYSTEM_NAME Generic)
set(CMAKE_SYSTEM_PROCESSOR arm)

# The flags are part of the compiler's command, so that setting CMAKE_CXX_FLAGS cannot drop them.
set(CMAKE_CXX_COMPILER arm-none-eabi-g++ -mthumb ${polymul_cpu_flags} --specs=nano.specs
  -fno-exceptions -fno-rtti -ffunction-sections -fdata-sections -Wno-psabi)
set(CMAKE_EXE_LINKER_FLAGS_INIT "-nostartfiles -Wl,--gc-sections")

# Nothing links without start-up code, which is the program's to supply.
set(CMAKE_TRY_COMPILE_TARGET_TYPE STATIC_LIBRARY)

set(CMAKE_CROSSCOMPILING_EMULATOR qemu-system-arm -M ${polymul_board} -display none -monitor none -serial none
  -chardev stdio,id=console -semihosting-config enable=on,target=native,chardev=console -kernel)
