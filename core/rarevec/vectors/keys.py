"""Tables whose keys are more than words: `otter_NOUN`, `otter|NOUN` or `/c/en/otter`."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

_UNIVERSAL = "ADJ ADP ADV AUX CC?ONJ DET INTJ NOUN NUM PART PRON PROPN PRT PUNCT SCONJ SYM VERB X"
_PENN = (
    r"CC CD DT EX FW IN JJ[RS]? LS MD NNP?S? PDT POS PRP\$? RB[RS]? RP TO UH VB[DGNPZ]? "
    r"WDT WP\$? WRB"
)
_TAGS = f"{_UNIVERSAL} {_PENN} noun verb adj adv propn".replace(" ", "|")
# After a bar, sense2vec also has kinds of names, such as PERSON and WORK_OF_ART.
_TAGGED = re.compile(rf"(?P<word>.+?)(?:[_/](?:{_TAGS})|\|[A-Z][A-Z_$]*)")
_CONCEPT = re.compile(r"/c/(?P<language>[a-z-]+)/(?P<word>[^/]+)(?:/.*)?")
_SAMPLED = 1000
_LEAST_SHARE = 0.8


@dataclass(frozen=True)
class KeyScheme:
    pattern: re.Pattern[str]
    language: str
    """Where the keys name their languages, the one that is preferred."""

    def word(self, key: str) -> str:
        found = self.pattern.fullmatch(key)
        return found["word"].replace("::", "_") if found else key

    def key(self, word: str) -> str:
        """For a new word. Its part of speech is unknown, so it gets no tag."""
        is_bare = self.pattern == _CONCEPT and not _CONCEPT.fullmatch(word)
        return f"/c/{self.language}/{word}" if is_bare else word

    def rank(self, key: str) -> int:
        """Among the keys of one word, the lowest wins. English stands in for other languages."""
        if self.pattern != _CONCEPT or key.startswith(f"/c/{self.language}/"):
            return 0
        return 1 if key.startswith("/c/en/") else 2


def find_scheme(keys: Sequence[str], language: str = "en") -> KeyScheme | None:
    """The scheme of nearly all the first keys, leaving aside plain words that were appended."""
    sample = keys[:_SAMPLED]
    for pattern in (_TAGGED, _CONCEPT):
        rows = [row for row, key in enumerate(sample) if pattern.fullmatch(key)]
        if len(rows) > max(1, len(sample) / 2) and len(rows) >= _LEAST_SHARE * (rows[-1] + 1):
            if pattern == _CONCEPT and not any(key.startswith(f"/c/{language}/") for key in keys):
                is_english = any(key.startswith("/c/en/") for key in keys)
                language = "en" if is_english else sample[rows[0]].split("/")[2]
            return KeyScheme(pattern, language)
    return None


class PlainWords:
    """The words of a table's keys, and the rows of each word."""

    def __init__(self, keys: tuple[str, ...], scheme: KeyScheme | None) -> None:
        self.words = tuple([scheme.word(key) for key in keys]) if scheme else keys
        self.best: dict[str, int] = {}
        """Of several rows, that of the preferred language, or else the first."""
        self.others: dict[str, list[int]] = {}
        for row, word in enumerate(self.words if scheme else ()):
            if scheme and (best := self.best.setdefault(word, row)) != row:
                if scheme.rank(keys[row]) < scheme.rank(keys[best]):
                    self.best[word], row = row, best
                self.others.setdefault(word, []).append(row)
