"""Traces Arm programs under Unicorn or QEMU, and models their cycles, flash and stack."""
