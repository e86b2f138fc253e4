"""The 32 bits of a *packed* token: its id, and some of its marks above. A line end is -1."""

from rarevec.text import marks

MARKS_KEPT = marks.PAUSE | marks.CAPITAL | marks.CAPITALS
FLAGS_SHIFT = 27
ID_BITS = (1 << FLAGS_SHIFT) - 1
PAUSE = marks.PAUSE << FLAGS_SHIFT
CAPITALS = marks.CAPITALS << FLAGS_SHIFT
REPEAT = marks.SENTENCE_START << FLAGS_SHIFT
"""An earlier place has the same surroundings. It takes the bit of a mark that is not kept."""
