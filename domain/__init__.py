"""The rules: no I/O, clock or randomness. Dice are handed in."""
