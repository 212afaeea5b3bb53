"""How much a file may ask of the reader. docs/importing.md states the same figures."""

MEGABYTE = 1 << 20

MAX_RECORD_SIZE = 32 * MEGABYTE  # one JSON record, XML row, mail or text file
MAX_XML_NESTING = 20
MAX_PACKING_DEPTH = 4  # .tar.gz counts as two
MAX_UNPACK_RATIO = 200
UNPACK_ALLOWANCE = 64 * MEGABYTE  # the ratio applies beyond this
