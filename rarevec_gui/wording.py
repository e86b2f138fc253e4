"""Numbers, progress and choices, put into words."""

import html
import re
from enum import StrEnum
from pathlib import Path

from rarevec import Inference, Problem, Progress, Status, Vectors
from rarevec.errors import counted
from rarevec.file_kinds import FileKind
from rarevec.inference.confidence import describe_confidence
from rarevec.project.recipe import Recipe
from rarevec.project.state import ProjectState

USES = "Uses", "Of the term, with all its variants"
"""A column's heading and its help, as is the next."""
USES_AS_SPELLED = "Uses as spelled", "Of this spelling alone, without its plural or other variants"
CONFIDENCE_HELP = (
    "The chance that the vector is right: that the true one is among the nearest thousandth of the "
    "base. It is high from 75%, and medium from 40%. RareVec learns it by hiding known words and "
    "finding them again. Your edits do not count towards it."
)

ENCODINGS = (
    "utf-8", "utf-16", "cp1252", "cp1250", "cp1251", "koi8-r", "mac-roman", "gb18030", "big5",
    "shift_jis", "euc-kr",
)  # fmt: skip

FILE_USES = {
    FileKind.CORPUS: "A corpus",
    FileKind.WORDS: "Words to infer",
    FileKind.PAIRS: "Rated pairs",
    FileKind.VECTORS: "Base vectors",
    FileKind.LEXICON: "A lexicon",
    FileKind.GLOSSARY: "An earlier glossary",
}

# The remedies that a notice offers, by the setting that a `Problem` names.
CHOICE_NAMES = {
    "keep": "Read all the same",
    "member": "File or sheet",
    "text_column": "Text column",
    "title_column": "Title column",
}
CONTROL_LABELS = {
    "contact": "Give a contact",
    "format": "Choose the format",
    "language": "Choose the language",
    "text_column": "Choose the column",
}
USUAL_ANSWERS = {
    "encoding": ("Encoding", ENCODINGS),
    "first_words": ("Words to read", ("100,000", "200,000", "500,000", "1,000,000")),
}

_NAMES = {"ppmi": "PPMI", "cbow": "CBOW", "fasttext": "fastText", "negative": "Negative sampling"}
_LONGEST_CAPTION = 60
_EXCERPT_REACH = 110


def name_of(choice: StrEnum) -> str:
    return _NAMES.get(choice, choice.capitalize())


def size_of(vectors: Vectors) -> str:
    return f"{len(vectors):,} × {vectors.dim}"


def verdict_on(inference: Inference) -> str:
    """The status, and the confidence if the method gives one."""
    is_guess = inference.status == Status.GUESSED
    verdict = "Guessed from spelling" if is_guess else name_of(inference.status)
    if inference.confidence is None:
        return verdict
    return f"{verdict}  ·  confidence {describe_confidence(inference)}"


def duration(seconds: float) -> str:
    if seconds < 90:
        return f"{max(1, round(seconds))} s"
    hours, minutes = divmod(round(seconds / 60), 60)
    return f"{hours} h {minutes} min" if hours else f"{minutes} min"


def amount_of_memory(size: int) -> str:
    return f"{size / 1e9:,.1f} GB" if size >= 1e9 else f"{max(1, round(size / 1e6))} MB"


def percentage(part: int, whole: int) -> str:
    """Never 0% for something, nor 100% for less than everything."""
    if 0 < part < whole:
        return f"{min(max(part / whole, 0.001), 0.999):.1%}"
    return "100%" if part else "0%"


def describe_unexported(state: ProjectState, *, with_waiting: bool = True) -> str:
    """The work that no file of vectors holds yet, as a noun phrase. Empty if there is none."""
    is_trained = state.has_unexported_base or (with_waiting and state.setup.waiting)
    parts = ["the trained vectors"] if is_trained else []
    if words := state.words.unexported:
        parts.append(counted(words, "inferred word"))
    return " and ".join(parts)


def describe_held(recipe: Recipe) -> str:
    names = " and ".join(source.name for source in recipe.unavailable)
    return (
        f"The vector is kept as it is, because {names} cannot be read. To update it, drop that on "
        "the window from its new place, or remove it from the project."
    )


def describe_pickle(path: Path) -> str:
    return (
        f"{path.name} is a pickle, as gensim saves its models, and opening a pickle can run any "
        "code. Open it only if you trust where it came from."
    )


def describe_problem(problem: Problem) -> str:
    """For a place that shows the file's name and the choices already."""
    if not problem.choices:
        return str(problem)
    return f"{problem.text[:1].upper()}{problem.text[1:]} Choose one."


def describe_progress(progress: Progress) -> str:
    if not progress.total:
        return f"{progress.stage}…"
    if progress.unit == "words":
        return f"{progress.stage} {progress.done:,}/{progress.total:,}"
    return f"{progress.stage} {progress.done / progress.total:.0%}"


def split_at(word: str, text: str) -> list[str]:
    """Split `text` so that the odd pieces are the uses of `word`, in any case."""
    word_start = "(?<![a-z])" if word[:1].isascii() and word[:1].isalpha() else ""
    return re.split(f"{word_start}({re.escape(word)})", text, flags=re.IGNORECASE)


def excerpt(word: str, text: str) -> str:
    """A line or two of `text`, around the first use of `word`."""
    text = " ".join(text.split())
    before, *rest = split_at(word, text)
    start = max(0, len(before) - _EXCERPT_REACH) if rest else 0
    stop = start + 2 * _EXCERPT_REACH + len(word)
    shown = text[start:stop]
    if start:
        shown = "…" + re.sub(r"^\S{0,15} ", "", shown)
    if stop < len(text):
        shown = re.sub(r" \S{0,15}$", "", shown) + "…"
    return shown


def shortened(text: str, most: int) -> str:
    """Its first `most` characters, on one line."""
    return " ".join(text[:most].split()) + "…" * (len(text) > most)


def plain_caption(text: str) -> str:
    """Buttons and menus take & to mark a shortcut."""
    return (text if len(text) <= _LONGEST_CAPTION else f"{text[:30]}…{text[-25:]}").replace(
        "&", "&&"
    )


def plain_tooltip(text: str) -> str:
    """Qt guesses whether a tooltip is markup, so make it markup that shows `text` as it is."""
    return f'<p style="white-space: pre-wrap">{html.escape(text)}</p>' if text else ""
