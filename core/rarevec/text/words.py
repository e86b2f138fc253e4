"""What a word is. Training, indexing, inference and evaluation all use these rules."""

import re
import unicodedata
from collections.abc import Callable, Set
from functools import cache, partial

import regex

# Unicode's noncharacters, which stand for a name's own point and slash while a text is split.
_KEPT_POINT = "\ufdd0"
_KEPT_SLASH = "\ufdd1"
_EN_DASH = "\u2013"

_WORD = r"""
    <(?:unk|url|email|/s)>              # the placeholders of prepared corpora
    | (?! [\p{M}\u200c\u200d] )         # not the invisible parts of an emoji
      \w+ (?:
        (?: [-'&\ufdd0\ufdd1]           # il-6, don't, at&t, tcp/ip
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

_DOMAINS = ("com", "org", "net", "edu", "gov", "io", "co", "ly")
_ADDRESS_SIGNS = "-._~:/?#@&'+,=%"
_ADDRESS = regex.compile(
    rf"""
    (?: (?<![a-z0-9]) (?: [a-z]++ :// | www\.\w )
      | (?<![\w.-]) (?: [\w-]++ \. )+ (?-i: {"|".join(_DOMAINS)} ) (?: \.[a-z]{{2}} )? /
    ) (?: [^\W\p{{Han}}] | [{_ADDRESS_SIGNS}] )*+
    | (?<![\w.+-]) (?:mailto:)? [\w.+-]++ @ (?: [\w-]++ \. )+ [a-z]{{2,}} \b
    """,
    regex.VERBOSE | regex.IGNORECASE,
)
_PATH_START = re.compile(r"/(?:/|(?<=\.[a-z]{2}/)|(?<=\.[a-z]{3}/))")
"""Far quicker to rule out than an address, and "and/or" is common."""

# These look no further than the next space, so a text and its chunks have the same tokens.
_TELLING_POINT = re.compile(r"\.(?=\w)(?:[A-Za-z]{2,3}\b|(?<=[Ww]{3}\.))")
"""It may be that of a name or of an address."""
_POINT_BEFORE_ENDING = regex.compile(
    r"""
    \. (?= (?P<after> [A-Za-z]{2,3} ) (?! \w | \.\w | -\d ) )  # not a.b.c, nor mol.kg-1
    (?<= (?<![\w.]) (?P<before> \p{L} \w{1,40} ) \. )
    """,
    regex.VERBOSE,
)
_VOWEL = re.compile("[aeiouy]", re.IGNORECASE)
_SHORTEST_NAMED = 3
"""Letters before a point. Two are an abbreviation such as "Dr", or a unit."""
_BEFORE_SLASH = re.compile(r"/(?<=[^\Wa-z\d]/)")
_SLASH_IN_CAPITALS = regex.compile(
    r"""
    / (?<= (?<![\w/.&]) (?<![\p{Lu}\d]-) (?P<before> \p{Lu}{1,4} ) / )  # no path, nor PD-A/PD-B
    (?! (?: [MD]?L | KG | HR? | MIN | SEC | DAY ) \b )                  # no unit's fraction
    (?= (?P<after> \p{Lu}{2,4} | (?<!\w\w/) \p{Lu} | (?<=\w\w/) \d )    # no initial of a name
        s? (?! [\w/&+\#] | -[\p{Lu}\d] | \.\p{L} )
    )
    """,
    regex.VERBOSE,
)
_INNER_DASH = regex.compile(r"\u2013(?<=(?P<before>\w{1,40}).)(?=(?P<after>\w{1,40}))")
_DIGIT = re.compile(r"\d")
_POSSESSIVE = regex.compile(r"'s(?<=[\w+#]'s)\b(?![-'&]\w)")
_BROKEN_WORD = regex.compile(r"\u00ad[ \t]*\r?\n[ \t]*")

_SENTENCE_END = regex.compile(r"[\n\r]|[.!?]\K(?<!\b\p{Lu}\.)\p{Zs}+(?=[^\p{Ll}\p{Zs}])|[。！？]\K")

HAN_RUN = regex.compile(r"\p{Han}+")
JOINT = regex.compile(r"[-_\u2010\u2011\u2013]")

ASCII_BREAKS = bytes(
    code for code in range(128) if not regex.match(rf"[{_ADDRESS_SIGNS}\w<>]", chr(code))
)
"""The ASCII characters that no token or address holds, so that text may be split at them first."""

# Differences that make no other word: typographic apostrophes and hyphens, zero-width spaces, the
# ligatures of text that was copied from print, the subscripts of formulae, Turkish İ, and the
# micro sign, which is Greek mu.
_LOOK_ALIKES = {
    "’": "'", "\u2010": "-", "\u2011": "-", "\u200b": " ", "İ": "i", "\u00b5": "\u03bc",
    "ﬀ": "ff", "ﬁ": "fi", "ﬂ": "fl", "ﬃ": "ffi", "ﬄ": "ffl",
    **dict(zip("₀₁₂₃₄₅₆₇₈₉", "0123456789", strict=True)),
}  # fmt: skip
_LOOK_ALIKE = re.compile(f"[{''.join(_LOOK_ALIKES)}]")
_OPTIONAL = re.compile(
    r"""
    [\u00ad\u2060\ufeff]                                    # soft hyphens, joiners, stray BOMs
    | [\u0640\u064b-\u0652\u0670]                           # Arabic tatweel and vowel marks
    | [\u0591-\u05bd\u05bf\u05c1\u05c2\u05c4\u05c5\u05c7]   # Hebrew points and accents
    | [\ufe0e\ufe0f\U0001f3fb-\U0001f3ff]                   # the style and skin tone of an emoji
    """,
    re.VERBOSE,
)
_OTHER_SPACES = "\u00a0\u2002\u2003\u2004\u2005\u2006\u2007\u2008\u2009\u200a\u2028\u202f\u3000"
"""Those that are in use. Each costs a pass through the text."""


def fold(text: str) -> str:
    """Lower-case `text` and bring different ways of writing the same letters to one form."""
    return text.lower() if text.isascii() else _lowered(_plain(text))


def _plain(text: str) -> str:
    plain = _LOOK_ALIKE.sub(lambda sign: _LOOK_ALIKES[sign[0]], unicodedata.normalize("NFC", text))
    return _OPTIONAL.sub("", plain)


def _lowered(plain: str) -> str:
    return unicodedata.normalize("NFC", plain.replace(_EN_DASH, "-").lower())


def with_plain_spaces(text: str) -> str:
    """With an ordinary space for each no-break, thin or other one."""
    if not text.isascii():
        for space in _OTHER_SPACES:
            text = text.replace(space, " ")
    return text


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


def tokenize(text: str, stop_words: Set[str] = frozenset()) -> list[str]:
    """Split `text` into folded tokens, without addresses and possessive endings.

    Its capitals and the language's `stop_words` tell whether a point, a slash or a dash joins.
    """
    is_ascii = text.isascii()
    text = text if is_ascii else _plain(text)
    has_point, has_slash = _TELLING_POINT.search(text), "/" in text
    if has_point or has_slash or "@" in text:
        if "@" in text or "www." in text.lower() or (has_slash and _PATH_START.search(text)):
            text = _ADDRESS.sub(" ", text)
        if has_slash and _BEFORE_SLASH.search(text):
            text = _SLASH_IN_CAPITALS.sub(partial(_slash, stop_words), text)
        if has_point:
            text = _POINT_BEFORE_ENDING.sub(partial(_point, stop_words), text)
    if not is_ascii and _EN_DASH in text:
        text = _INNER_DASH.sub(partial(_dash, stop_words), text)
    text = text.lower() if is_ascii else _lowered(text)
    tokens = tokens_as_written(_POSSESSIVE.sub("", text) if "'s" in text else text)
    if _KEPT_POINT in text or _KEPT_SLASH in text:
        return " ".join(tokens).replace(_KEPT_POINT, ".").replace(_KEPT_SLASH, "/").split()
    return tokens


def _point(stop_words: Set[str], found: regex.Match[str]) -> str:
    """A name's ending is one that no sentence would begin with, had a space been lost."""
    before, ending = found["before"], found["after"]
    has_capital = before != before.lower()
    if ending.lower() in _DOMAINS:
        joins = has_capital or ending.islower()
    elif len(before) < _SHORTEST_NAMED and before.isalpha():
        joins = False
    elif _VOWEL.search(ending):
        joins = has_capital and ending.islower() and ending not in stop_words
    else:
        joins = ending.islower() or (has_capital and ending.isupper())
    return _KEPT_POINT if joins else "."


def _slash(stop_words: Set[str], found: regex.Match[str]) -> str:
    """Grammar words in capitals are alternatives, as they are in small letters."""
    sides = found["before"].lower(), found["after"].lower()
    return "/" if len("".join(sides)) > 2 and set(sides) <= stop_words else _KEPT_SLASH


def _dash(stop_words: Set[str], found: regex.Match[str]) -> str:
    """It is a compound's hyphen, unless it marks a range or stands between clauses."""
    before, after = found["before"], found["after"]
    if _DIGIT.search(before) and _DIGIT.search(after):
        joins = False
    elif after[0].isdigit():
        joins = before[-1].isupper()  # IL–6, but not "March–10 April".
    elif before.isdigit():
        joins = len(before) < 3 and after.islower() and after not in stop_words  # No year.
    else:
        are_letters = len(before) == len(after) == 1
        joins = are_letters or stop_words.isdisjoint([before.lower(), after.lower()])
    return "-" if joins else f" {_EN_DASH} "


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
    """The tokens of a word or phrase, split further at `_`, `-` and a name's point or slash."""
    tokens = tokenize(unjoined(word))
    return tokens_as_written(" ".join(tokens)) if "." in word or "/" in word else tokens


def unjoined(word: str) -> str:
    """With a space for each `_` and hyphen."""
    return word if word.isalnum() else JOINT.sub(" ", word)
