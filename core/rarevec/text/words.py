"""What a word is. Training, indexing, inference and evaluation all use these rules."""

import re
import unicodedata
from collections.abc import Callable
from functools import cache

import regex

_WORD = r"""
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
"""
# Signs such as ©, ™ and ↔ are pictographs too, but are not used as words.
_PICTURE = r"(?: \p{Emoji_Presentation} | (?![\x00-\u25ff]) \p{Extended_Pictographic} )"
_EMOJI = rf"[\U0001f1e6-\U0001f1ff]{{2}} | {_PICTURE} (?: \u200d {_PICTURE} )*"

WRITTEN_WORD = regex.compile(_WORD, regex.VERBOSE)
EMOJI = regex.compile(_EMOJI, regex.VERBOSE)
_TOKEN = regex.compile(f"{_WORD} | {_EMOJI}", regex.VERBOSE)
# The same for folded ASCII, which `re` goes through four times as quickly. Plain words come first.
_ASCII_TOKEN = re.compile(
    r"\w++ (?![-'&.,+\#]) |" + _WORD.replace(r"\p{L}", "[a-z]").replace(r"\p{M}", ""),
    re.VERBOSE | re.ASCII,
)

_ADDRESS_SIGNS = "-._~:/?#@&'+,=%"
_ADDRESS = regex.compile(
    rf"""
    (?: (?<![a-z0-9]) (?: [a-z]++ :// | www\.\w )
      | (?<![\w.-]) (?: [\w-]++ \. )+ (?: com|org|net|edu|gov|io|co|ly ) (?: \.[a-z]{{2}} )? /
    ) (?: [^\W\p{{Han}}] | [{_ADDRESS_SIGNS}] )*+
    | (?<![\w.+-]) (?:mailto:)? [\w.+-]++ @ (?: [\w-]++ \. )+ [a-z]{{2,}} \b
    """,
    regex.VERBOSE,
)
_PATH_START = re.compile(r"/(?:/|(?<=\.[a-z]{2}/)|(?<=\.[a-z]{3}/))")
"""Far quicker to rule out than an address, and "and/or" is common."""
_POSSESSIVE = regex.compile(r"'s(?<=[\w+#]'s)\b(?![-'&]\w)")
_BROKEN_WORD = regex.compile(r"\u00ad[ \t]*\r?\n[ \t]*")

_SENTENCE_END = regex.compile(r"[\n\r]|[.!?]\K(?<!\b\p{Lu}\.) +(?=[^\p{Ll} ])|[。！？]\K")

HAN_RUN = regex.compile(r"\p{Han}+")
JOINT = regex.compile(r"[-_\u2010\u2011]")

ASCII_BREAKS = bytes(
    code for code in range(128) if not regex.match(rf"[{_ADDRESS_SIGNS}\w<>]", chr(code))
)
"""The ASCII characters that no token or address holds, so that text may be split at them first."""

# Differences that make no other word: typographic apostrophes and hyphens, zero-width spaces, the
# ligatures of text that was copied from print, the subscripts of formulae, and Turkish İ.
_LOOK_ALIKES = {
    "’": "'", "\u2010": "-", "\u2011": "-", "\u200b": " ", "İ": "i",
    "ﬀ": "ff", "ﬁ": "fi", "ﬂ": "fl", "ﬃ": "ffi", "ﬄ": "ffl",
    **dict(zip("₀₁₂₃₄₅₆₇₈₉", "0123456789", strict=True)),
}  # fmt: skip
_LOOK_ALIKE = re.compile(f"[{''.join(_LOOK_ALIKES)}]")
_OPTIONAL = re.compile(
    r"""
    [\u00ad\ufeff]                                          # soft hyphens, stray byte order marks
    | [\u0640\u064b-\u0652\u0670]                           # Arabic tatweel and vowel marks
    | [\u0591-\u05bd\u05bf\u05c1\u05c2\u05c4\u05c5\u05c7]   # Hebrew points and accents
    | [\ufe0e\ufe0f\U0001f3fb-\U0001f3ff]                   # the style and skin tone of an emoji
    """,
    re.VERBOSE,
)


def fold(text: str) -> str:
    """Lower-case `text` and bring different ways of writing the same letters to one form."""
    if text.isascii():
        return text.lower()
    plain = _LOOK_ALIKE.sub(lambda sign: _LOOK_ALIKES[sign[0]], unicodedata.normalize("NFC", text))
    return unicodedata.normalize("NFC", _OPTIONAL.sub("", plain).lower())


def with_dotless_i(text: str) -> str:
    """In Turkish, `I` is the capital of `ı`."""
    return text.replace("I\u0307", "İ").replace("I", "ı")


def join_broken_words(text: str) -> str:
    """A soft hyphen at the end of a line says that the word goes on."""
    return _BROKEN_WORD.sub("", text) if "\u00ad" in text else text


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
    """Split `text` into folded tokens, without addresses and possessive endings."""
    text = fold(text)
    if "@" in text or "www." in text or _PATH_START.search(text):
        text = _ADDRESS.sub(" ", text)
    return tokens_as_written(_POSSESSIVE.sub("", text) if "'s" in text else text)


def tokens_as_written(folded: str) -> list[str]:
    """For another engine's query, which must spell "crohn's disease" as its pages do."""
    if folded.isascii():
        return _ASCII_TOKEN.findall(folded)
    # Letting go of the GIL takes longer than matching a word.
    return _TOKEN.findall(folded, concurrent=False)


def split_sentences(text: str) -> list[str]:
    """Split at line ends, and after `.`, `!` or `?` unless an initial or a small letter adjoins."""
    return list(filter(None, map(str.strip, _SENTENCE_END.split(text))))


def underscored(phrase: str) -> str:
    """Spell a phrase as vector files do, with `_` for each run of spaces."""
    return "_".join(phrase.split())


def parts(word: str) -> list[str]:
    """The tokens of a word or phrase, split further at `_` and `-`."""
    return tokenize(unjoined(word))


def unjoined(word: str) -> str:
    """With a space for each `_` and hyphen."""
    return word if word.isalnum() else JOINT.sub(" ", word)
