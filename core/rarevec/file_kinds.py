"""Telling what a dropped file is for, from its content."""

import re
from enum import StrEnum
from pathlib import Path

from rarevec.errors import FileError
from rarevec.evaluation.pairs import looks_like_pairs
from rarevec.monitor import Monitor
from rarevec.reading import AnyPath, ReadOptions, content_suffix, is_folder, open_input
from rarevec.search.local_index import is_index
from rarevec.vectors.binary_format import is_binary
from rarevec.vectors.gensim_format import is_fasttext, is_pickle

_VECTOR_SUFFIXES = {".vec", ".bin", ".kv", ".model", ".w2v"}
_HEADER = re.compile(r"[0-9]+[ \t]+[0-9]+")
# The last number may have been cut off anywhere, when one row is longer than the opening.
_VECTOR_ROW = re.compile(r"\S+([ \t]+(-?[0-9.][-+.0-9eE]*|-?nan|-?inf|-$)){2,}")
_MARKUP = re.compile(r"[{[]|<(?!(unk|/?s|pad)>)|%PDF")
_SENTENCE = re.compile(r"\S+ \S+ .*[.!?]$|[。！？]")
_MOST_WORDS, _MOST_LETTERS = 4, 80
_LISTED_SHARE = 0.8


class FileKind(StrEnum):
    CORPUS = "corpus"
    VECTORS = "vectors"
    PAIRS = "pairs"
    WORDS = "words"
    INDEX = "index"
    LEXICON = "lexicon"
    ZIM = "zim"
    PROJECT = "project"


def plausible_kinds(path: AnyPath, *, options: ReadOptions | None = None) -> list[FileKind]:
    """What a file or folder may be for, likeliest first. Several kinds mean that it is unclear."""
    return [identify(path, options=options)]


def identify(path: AnyPath, *, options: ReadOptions | None = None) -> FileKind:
    """The likeliest use of a file or folder. Whether it is sound shows only when it is read."""
    path, quiet = Path(path), Monitor(on_warning=lambda _: None)
    if is_folder(path):
        return FileKind.INDEX if is_index(path) else FileKind.CORPUS
    with open_input(path, options or ReadOptions(), quiet) as file:
        is_model = any(test(file.head) for test in (is_binary, is_fasttext, is_pickle))
        if is_model or content_suffix(path) in _VECTOR_SUFFIXES:
            return FileKind.VECTORS
        try:
            lines = list(filter(None, map(str.strip, re.split(r"[\r\n]", file.opening()))))
        except FileError:  # Not text. The corpus reader knows how to say what it is.
            lines = []
    if not lines:
        return FileKind.CORPUS
    if _looks_like_vectors(lines):
        return FileKind.VECTORS
    if _MARKUP.match(lines[0]):
        return FileKind.CORPUS
    if looks_like_pairs(lines):
        return FileKind.PAIRS
    is_list = sum(map(_is_phrase, lines)) >= _LISTED_SHARE * len(lines)
    return FileKind.WORDS if is_list else FileKind.CORPUS


def _looks_like_vectors(lines: list[str]) -> bool:
    if _HEADER.fullmatch(lines[0]) and all(line[-1] in "0123456789-" for line in lines[1:2]):
        return True
    return 2 * sum(bool(_VECTOR_ROW.fullmatch(line)) for line in lines) >= len(lines)


def _is_phrase(line: str) -> bool:
    cell = line.partition("\t")[0]
    is_short = len(cell.split()) <= _MOST_WORDS and len(line) <= _MOST_LETTERS
    return is_short and not _SENTENCE.search(line)
