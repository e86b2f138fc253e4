"""What differs between languages: how words are separated, and which words say nothing."""

import tomllib
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cache, partial
from importlib import resources
from typing import Any

import regex

from rarevec.errors import SettingError
from rarevec.text.scripts import HIRAGANA
from rarevec.text.words import (
    HAN_RUN,
    fold,
    join_broken_words,
    parts,
    simplified,
    tokenize,
    with_dotless_i,
)

DEFAULT_LANGUAGE = "en"
"""Where none is named, and none can be recognised."""

_WRITTEN_IN_HAN = ("zh", "ja", "ko")
_WITH_DOTLESS_I = ("tr", "az")
_WIDE_SIGN = regex.compile(r"[０-９Ａ-Ｚａ-ｚ]")
_WIDE_OFFSET = ord("Ａ") - ord("A")


@dataclass(frozen=True)
class Language:
    code: str
    name: str
    stop_words: frozenset[str]
    noise_words: frozenset[str]
    """Γ of Li et al.: a title with one of these is about the page, not about the word."""
    joints: tuple[str, ...] = ()
    """The letters that may stand between the parts of a compound, as in "Arbeit-s-zeit"."""
    segment: Callable[[str], str] = join_broken_words
    """Applies the language's own rules to a text, such as putting spaces between its words."""
    normalise: Callable[[str], str] = fold
    """Brings the ways of writing one word to the form that its token has."""

    def tokenize(self, text: str) -> list[str]:
        return tokenize(self.segment(text), self.stop_words)

    def split(self, segmented: str) -> list[str]:
        """The tokens of what `segment` gives, or of any part of that between spaces."""
        return tokenize(segmented, self.stop_words)

    def parts(self, word: str) -> list[str]:
        """The tokens of a word or phrase, split further at `_`, `-` and a name's point or slash."""
        return parts(self.segment(word))

    def misses_chinese(self, text: str) -> bool:
        """Whether `text` is mostly Chinese, which these rules would not split into words."""
        if self.code in _WRITTEN_IN_HAN or text.isascii():
            return False
        han, hiragana = sum(map(len, HAN_RUN.findall(text))), len(HIRAGANA.findall(text))
        return 2 * han > sum(map(str.isalpha, text)) and 10 * hiragana < han


@cache
def get_language(code: str | None) -> Language:
    """The rules for an ISO 639 code. Languages without rules of their own are split at spaces."""
    code = DEFAULT_LANGUAGE if code is None else code
    primary = code.lower().replace("_", "-").partition("-")[0]
    if not regex.fullmatch(r"[a-z]{2,3}", primary):
        raise SettingError(
            f"“{code}” is not a language code. Use one such as en, zh or de.",
            settings=("language",),
        )
    own = language_section(primary)
    language = Language(
        code=primary,
        name=_language_file()["names"].get(primary, primary),
        stop_words=frozenset(own.get("stop", "").split()),
        noise_words=frozenset(f"{language_section('en')['noise']} {own.get('noise', '')}".split()),
        joints=tuple(own.get("joints", "").split()),
    )
    if primary == "zh":
        return replace(language, segment=_segment_chinese, normalise=_normalise_chinese)
    if primary in _WITH_DOTLESS_I:
        return replace(language, segment=_lower_dotless_i, normalise=_normalise_turkish)
    if elided := own.get("elided", "").split():
        pattern = regex.compile(rf"(?<![\w'’])({'|'.join(elided)})['’](?=\w)", regex.IGNORECASE)
        return replace(language, segment=partial(_split_elisions, pattern))
    return language


def known_languages() -> list[Language]:
    """The languages that have rules of their own."""
    return [get_language(code) for code in _language_file() if code != "names"]


def fasttext_name(language: Language) -> str | None:
    """The name under which fastText's vectors for the language can be downloaded."""
    is_offered = language.code in _language_file()["names"]
    return f"fasttext-crawl-{language.code}-300" if is_offered else None


def language_section(code: str) -> dict[str, Any]:
    """What `languages.toml` says of a language, which may be nothing."""
    return _language_file().get(code, {})


@cache
def _language_file() -> dict[str, dict[str, Any]]:
    return tomllib.loads(
        (resources.files("rarevec_resources") / "languages.toml").read_text("utf-8")
    )


def _split_elisions(elision: regex.Pattern[str], text: str) -> str:
    return elision.sub(r"\1' ", join_broken_words(text))


def _lower_dotless_i(text: str) -> str:
    return with_dotless_i(join_broken_words(text))


def _normalise_turkish(word: str) -> str:
    return fold(_lower_dotless_i(word))


def _normalise_chinese(word: str) -> str:
    return fold(_one_script(word))


def _segment_chinese(text: str) -> str:
    import rjieba

    text = _one_script(join_broken_words(text))
    return HAN_RUN.sub(lambda run: f" {' '.join(rjieba.cut(run[0]))} ", text)


def _one_script(text: str) -> str:
    """Simplified characters, and the ordinary forms of full-width letters and digits."""
    return _WIDE_SIGN.sub(lambda sign: chr(ord(sign[0]) - _WIDE_OFFSET), simplified(text))
