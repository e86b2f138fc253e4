"""The limits on input. Each is far above real files, and stops a damaged or hostile one early."""

MAX_DIM = 100_000
MAX_ABSENT_WORDS = 50_000_000
"""Words in the header of text that is too short for them, as it is when cut with `head`."""
MAX_LINE = 100_000_000
"""Characters in what is read whole: a line, a table's cell, a JSON record, a Markdown file."""
MAX_NESTING = 100
"""Levels of JSON lists and objects around a record."""
MAX_ARCHIVE_DEPTH = 3
"""Levels of archives within archives."""
MAX_EXPANSION = 500
"""How many times its own size a file may unpack to, once it is past `FREE_EXPANSION` bytes."""
FREE_EXPANSION = 256_000_000
MAX_QUERIES = 1_000_000
"""In one list of queries, with their repeats."""
MAX_QUERY = 100_000
"""Characters in one of them."""
