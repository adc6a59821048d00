// Refuses a target on which the time of a product depends on its operands, as far as the compiler's macros
// show it. A target that passes is not thereby constant-time: see docs/reference/security.md.
#pragma once

#ifndef POLYMUL_ALLOW_VARIABLE_TIME

#if defined(__arm__) && defined(__ARM_ARCH) && __ARM_ARCH < 6
#error \
    "polymul: before Armv6 a multiplication may end early on small operands, so this target is not constant-time; define POLYMUL_ALLOW_VARIABLE_TIME if you have no secrets"
#elif defined(__thumb__) && !defined(__thumb2__)
#error \
    "polymul: in Thumb-1 code, as on Cortex-M0, M1 and M23, a long product is a library call that branches, so this target is not constant-time; define POLYMUL_ALLOW_VARIABLE_TIME if you have no secrets"
// This may be a Cortex-M3, and its back end serves only a little-endian target that names the M profile.
#elif defined(__thumb2__) && !defined(__ARM_FEATURE_DSP) && \
    (defined(__ARM_BIG_ENDIAN) || !defined(__ARM_ARCH_PROFILE))
#error \
    "polymul: Cortex-M3's long multiplications end early, and only a little-endian Cortex-M build avoids them, so this target is not constant-time; define POLYMUL_ALLOW_VARIABLE_TIME if you have no secrets"
#elif defined(__riscv) && !defined(__riscv_mul) && !defined(__riscv_zmmul)
#error \
    "polymul: on RISC-V without the M extension a product is a library call that branches, so this target is not constant-time; define POLYMUL_ALLOW_VARIABLE_TIME if you have no secrets"
#elif defined(__AVR__) || defined(__MSP430__)
#error \
    "polymul: on AVR and MSP430 a long product is a library call that may branch, so this target is not constant-time; define POLYMUL_ALLOW_VARIABLE_TIME if you have no secrets"
#endif

#endif
