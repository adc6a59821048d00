"""Traces Arm programs under Unicorn, and models their cycles, flash and stack."""
