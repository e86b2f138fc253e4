"""What a word is. Training, indexing, inference and evaluation all use these rules."""

import unicodedata
from collections.abc import Callable
from functools import cache

import regex

_TOKEN = regex.compile(
    r"""
    <(?:unk|url|email|/s)>              # the placeholders of prepared corpora
    | (?! [\p{M}\u200c\u200d] )         # not the invisible parts of an emoji
      \w+ (?:
        (?: [-'&]                       # il-6, don't, at&t
          | [.,] (?<=\d.) (?=\d)        # 3.14, 10,000
          | \. (?<=\b\w\.) (?=\w\b)     # u.s.a
        ) \w+
      )*
      (?: \+ (?<=\p{L}.) \+? (?!\w)     # c++, but not 1+
        | \# (?<=\b\p{L}.) (?!\w)       # c#
      )?
    """,
    regex.VERBOSE,
)

_SENTENCE_END = regex.compile(r"[\n\r]|[.!?]\K(?<!\b\p{Lu}\.) +(?=[^\p{Ll} ])|[。！？]\K")

HAN_RUN = regex.compile(r"\p{Han}+")

ASCII_BREAKS = bytes(code for code in range(128) if not regex.match(r"[\w<>/'&.,+#-]", chr(code)))
"""The ASCII characters that are never inside a token, so that text may be split at them first."""

# Differences that people do not see: typographic apostrophes and hyphens; soft hyphens, stray byte
# order marks and zero-width spaces; and the ligatures of text that was copied from print.
_LOOK_ALIKES = {
    "’": "'", "\u2010": "-", "\u2011": "-",
    "\u00ad": "", "\ufeff": "", "\u200b": " ",
    "ﬀ": "ff", "ﬁ": "fi", "ﬂ": "fl", "ﬃ": "ffi", "ﬄ": "ffl",
}  # fmt: skip


def fold(text: str) -> str:
    """Lower-case `text` and bring different encodings of the same letters to one form."""
    if text.isascii():
        return text.lower()
    for written, plain in _LOOK_ALIKES.items():
        text = text.replace(written, plain)
    return unicodedata.normalize("NFC", text.lower())


def simplified(text: str) -> str:
    """Write Traditional Chinese characters as Simplified ones. All else stays as it is."""
    if text.isascii():
        return text
    return HAN_RUN.sub(lambda run: script_converter("t2s")(run[0]), text)


@cache
def script_converter(direction: str) -> Callable[[str], str]:
    """OpenCC's "t2s" goes from Traditional to Simplified, and "s2t" the other way."""
    from opencc import OpenCC

    convert: Callable[[str], str] = OpenCC(direction).convert
    return convert


def tokenize(text: str) -> list[str]:
    """Split `text` into folded tokens."""
    return _TOKEN.findall(fold(text))


def split_sentences(text: str) -> list[str]:
    """Split at line ends, and after `.`, `!` or `?` unless an initial or a small letter adjoins."""
    return list(filter(None, map(str.strip, _SENTENCE_END.split(text))))


def underscored(phrase: str) -> str:
    """Spell a phrase as vector files do, with `_` for each run of spaces."""
    return "_".join(phrase.split())


def parts(word: str) -> list[str]:
    """The tokens of a word or phrase, split further at `_` and `-`."""
    return tokenize(fold(word).replace("_", " ").replace("-", " "))
