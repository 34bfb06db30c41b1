"""A log told step by step, and played again with changes. It is fed from an export or from the store."""
