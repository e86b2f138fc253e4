"""What a word was in release 0.1. Its indexes and checkpoints hold such words."""

import unicodedata
from dataclasses import replace

from rarevec.text.language import Language
from rarevec.text.words import WRITTEN_WORD

_LOOK_ALIKES = str.maketrans({
    "’": "'", "\u2010": "-", "\u2011": "-", "\u00ad": "", "\ufeff": "", "\u200b": " ",
    "ﬀ": "ff", "ﬁ": "fi", "ﬂ": "fl", "ﬃ": "ffi", "ﬄ": "ffl",
})  # fmt: skip


def as_in_version_1(language: Language) -> Language:
    segment = language.segment if language.code == "zh" else str
    return replace(language, segment=segment, split=_split)


def _split(text: str) -> list[str]:
    return WRITTEN_WORD.findall(unicodedata.normalize("NFC", text.translate(_LOOK_ALIKES).lower()))
