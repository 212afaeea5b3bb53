"""The kinds of tool that the ranking tells apart."""

# What these print names its cause. A configure step or a running program can fail in one way for many reasons.
COMPILERS_AND_LINKERS = frozenset(
    "clang dyld gcc go javac kotlinc ld link lld loader msvc nvcc rustc swift tsc".split()
)
