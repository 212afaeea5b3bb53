"""How much a file may ask of the reader. docs/sources.md states the same figures."""

MEGABYTE = 1 << 20

MAX_RECORD_SIZE = 32 * MEGABYTE  # one JSON record, XML row or mail
MAX_TEXT_SIZE = 4 * MEGABYTE  # a text or Markdown file, which is read whole
MAX_MAIL_LINES = 500_000  # as many as a mail of the largest size has in base64
MAX_ATTACHED_LOG = 200_000  # the last characters of a log attached to a mail
MAX_XML_NESTING = 20
MAX_MIME_NESTING = 100
MAX_PACKING_DEPTH = 4  # .tar.gz counts as two
MAX_UNPACK_RATIO = 200
UNPACK_ALLOWANCE = 8 * MEGABYTE  # the ratio applies beyond this
MAX_JSON_DEPTH = 200
MAX_INCLUDES = 200  # that are followed for one page
MAX_SITEMAPS = 50  # of one site
MAX_ROBOTS_SIZE = MEGABYTE // 2  # The rest is not read, as RFC 9309 allows.
