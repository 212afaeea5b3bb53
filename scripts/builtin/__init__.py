"""Re-creates the failures of the built-in notes and proves their fixes.

Give a note a recipe under the same slug in cases/, in the format of recipes.py. Then, on Linux:

    python -m venv ../tvm-env && ../tvm-env/bin/pip install apache-tvm
    python -m scripts.builtin --tvm-python ../tvm-env/bin/python ['ld-*']

This stores what the tools print in captures.json, so that the tests need none of them. A note that is skipped or fails
keeps its stored output. Cases run in a temporary home folder, need no network and install nothing.

A case proves one remedy, where a note may list two, and some stand in for the real situation. They hide an installed
package, give pip empty wheels, load a stub of an old libstdc++, change the version that a tool states, write to
/dev/full, or have the kernel kill the compiler at a limit on processor time in place of memory. Where a remedy needs a
download or a device, they prove the note's other remedy.
"""
