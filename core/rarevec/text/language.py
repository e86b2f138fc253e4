"""What differs between languages: how words are separated, and which words say nothing."""

import tomllib
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cache
from importlib import resources

import regex

from rarevec.errors import SettingError
from rarevec.text.words import HAN_RUN, fold, simplified, tokenize

_WRITTEN_IN_HAN = ("zh", "ja", "ko")
_WIDE_SIGN = regex.compile(r"[０-９Ａ-Ｚａ-ｚ]")
_WIDE_OFFSET = ord("Ａ") - ord("A")


@dataclass(frozen=True)
class Language:
    code: str
    name: str
    stop_words: frozenset[str]
    noise_words: frozenset[str]
    """Γ of Li et al.: a title with one of these is about the page, not about the word."""
    segment: Callable[[str], str] = str
    """Puts spaces between words, for a script that is written without them."""
    normalise: Callable[[str], str] = fold
    """Brings the ways of writing one word to the form that its token has."""

    def tokenize(self, text: str) -> list[str]:
        return tokenize(self.segment(text))

    def misses_chinese(self, text: str) -> bool:
        """Whether `text` is mostly Chinese, which these rules would not split into words."""
        if self.code in _WRITTEN_IN_HAN:
            return False
        return 2 * sum(map(len, HAN_RUN.findall(text))) > sum(map(str.isalpha, text))


@cache
def get_language(code: str) -> Language:
    """The rules for an ISO 639 code. Languages without rules of their own are split at spaces."""
    primary = code.lower().replace("_", "-").partition("-")[0]
    if not regex.fullmatch(r"[a-z]{2,3}", primary):
        raise SettingError(
            f"“{code}” is not a language code. Use one such as en, zh or de.",
            settings=("language",),
        )
    own = _word_lists().get(primary, {})
    language = Language(
        code=primary,
        name=own.get("name", primary),
        stop_words=frozenset(own.get("stop", "").split()),
        noise_words=frozenset(f"{_word_lists()['en']['noise']} {own.get('noise', '')}".split()),
    )
    if primary == "zh":
        return replace(language, segment=_segment_chinese, normalise=_normalise_chinese)
    return language


def known_languages() -> list[Language]:
    """The languages that have rules of their own."""
    return list(map(get_language, _word_lists()))


@cache
def _word_lists() -> dict[str, dict[str, str]]:
    return tomllib.loads(
        (resources.files("rarevec_resources") / "languages.toml").read_text("utf-8")
    )


def _normalise_chinese(word: str) -> str:
    return fold(_one_script(word))


def _segment_chinese(text: str) -> str:
    import rjieba

    return HAN_RUN.sub(lambda run: f" {' '.join(rjieba.cut(run[0]))} ", _one_script(text))


def _one_script(text: str) -> str:
    """Simplified characters, and the ordinary forms of full-width letters and digits."""
    return _WIDE_SIGN.sub(lambda sign: chr(ord(sign[0]) - _WIDE_OFFSET), simplified(text))
