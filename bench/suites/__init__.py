"""One file for each suite, found by its presence. case.py says what a suite holds."""
