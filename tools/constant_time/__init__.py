"""What scripts/constant-time builds and runs."""
