"""Fixes that were written as such: a maintainer's, seenit's own, and the package that holds a missing file."""
