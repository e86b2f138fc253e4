"""The arrays that the kernel which counts runs of words reads and writes."""

from typing import NamedTuple

from rarevec.vectors.arrays import Bytes, Doubles, Floats, Hashes, Ids, Mask

LONGEST = 6
"""Tokens of a run."""
MOST_WORDS = 4
"""Tokens of a run that are no links."""
PROSE_REACH = 4
"""Tokens. A heading or a list has capitals as a name does, but no stop word so near."""
MARGIN = LONGEST + PROSE_REACH
"""The tokens read on each side of a block, so that a run at its edge is judged as any other."""

OPENS = 1 << LONGEST
"""A flag beside a run's capitals: it begins a sentence."""
IN_A_TITLE = OPENS << 1
"""Another: its capitals may be those of a heading, or of a longer name."""

SUMS = 6
USES, DISTINCT, WHOLE, CASE_TELLS, AS_NAME, IN_CAPITALS = range(SUMS)
"""The columns of `Tally.sums`. All but the first count repeated text once."""


class WordFacts(NamedTuple):
    """Each array has an entry for each id, and then one for a line end."""

    is_content: Mask
    is_link: Mask
    is_stop_word: Mask
    is_ordinary: Mask
    may_be_name: Mask
    """With a capital, it is part of a name that it stands beside."""
    modifies: Floats
    """The chance that it is part of the noun phrase that follows it."""
    continues: Floats
    """The chance that it is part of the noun phrase that it follows."""
    keys: Hashes
    """A polynomial hash of its text from `Variants.keys`."""
    shifts: Hashes
    """What a key is multiplied by before this one is added, to give that of the joined texts."""


class Tally(NamedTuple):
    """A row for each distinct run of tokens in a block, with each pattern of its marks."""

    keys: Hashes
    """Equal for variants of one another."""
    forms: Hashes
    """Equal for the same tokens."""
    tokens: Ids
    """Padded with -1."""
    apostrophes: Bytes
    """A bit for each token that has one before the next token, lowest first."""
    capitals: Bytes
    """A bit for each token that has one, with `OPENS` and `IN_A_TITLE`."""
    sums: Doubles
