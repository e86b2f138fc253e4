"""What differs between languages: how words are separated, and which words say nothing."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cache

import regex

from rarevec.errors import SettingError
from rarevec.words import fold, tokenize

NOISE_WORDS = frozenset({
    "definition", "wiktionary", "synonyms", "antonyms", "dictionary",
    "blog", "html", "www", "encyclopedia", "journal",
})  # fmt: skip
"""Γ of Li et al.: a title with one of these is about the page, not about the word."""

_ENGLISH_STOP_WORDS = """
    a an the this that these those some any each every either neither no all both few many much
    more most other another such own same several
    i me my mine myself we us our ours ourselves you your yours yourself yourselves he him his
    himself she her hers herself it its itself they them their theirs themselves
    who whom whose which what when where why how whether
    am is are was were be been being have has had having do does did doing
    can could may might must shall should will would
    about above across after against along among around as at before behind below beside between
    beyond by down during for from in inside into near of off on onto out over per since through
    to toward towards under until up upon via with within without
    and but or nor so yet if because although though while unless than then
    not also very too only just here there again ever once now however thus
    i'm i've it's that's there's what's he's she's let's you're we're they're
    isn't aren't wasn't weren't don't doesn't didn't can't couldn't won't wouldn't shouldn't
    hasn't haven't hadn't s t etc e.g i.e
"""

_HAN_RUN = regex.compile(r"\p{Han}+")


@dataclass(frozen=True)
class Language:
    code: str
    stop_words: frozenset[str] = frozenset()
    segment: Callable[[str], str] = str
    """Puts spaces between words, for a script that is written without them."""

    normalise: Callable[[str], str] = fold
    """Brings the ways of writing one word to the form that its token has."""

    def tokenize(self, text: str) -> list[str]:
        return tokenize(self.segment(text))


@cache
def get_language(code: str) -> Language:
    """The rules for an ISO 639 code. Languages without rules of their own are split at spaces."""
    primary = code.lower().replace("_", "-").partition("-")[0]
    if primary == "en":
        return Language(primary, frozenset(_ENGLISH_STOP_WORDS.split()))
    if primary == "zh":
        return Language(primary, segment=_segment_chinese)
    if not regex.fullmatch(r"[a-z]{2,3}", primary):
        raise SettingError(f"“{code}” is not a language code. Use one such as en, zh or de.")
    return Language(primary)


def _segment_chinese(text: str) -> str:
    import rjieba

    return _HAN_RUN.sub(lambda run: f" {' '.join(rjieba.cut(run[0]))} ", text)
