"""How many of the terms that `rarevec terms --all` lists were marked by people, in ACTER.

The list is cut at as many terms as were marked, so precision, recall and F1 are equal. Only the
`term` of each entry counts, and none of its variants. Settings were chosen on the third of the
terms that `is_for_tuning`.

With `--shuffle`, it measures how many of the first terms stay when the documents change order.
With `--abbreviations`, it compares the abbreviations that are found with those marked in Ab3P.
With `--glossary`, it compares the first terms of a book with the glossary that its authors made.
"""

import argparse
import json
import lzma
import random
import re
import time
import zlib
from collections.abc import Collection, Iterator, Sequence
from itertools import product
from pathlib import Path

import rarevec
from benchmarks import common
from rarevec import Monitor, ReadOptions, Reason, Term, TermKind
from rarevec.contexts.indexed import indexed_prose
from rarevec.corpus.files import CorpusFiles
from rarevec.terms.stored import terms_of

_FIRST = 500
_SAMPLE_SEED = 2
_LEAST_KEPT = 0.95
"""Share of the first terms that shuffling must keep."""


def is_for_tuning(term: str) -> bool:
    return zlib.crc32(term.encode()) % 3 == 0


def share_right(listed: Sequence[str], marked: Collection[str], size: int) -> str:
    return f"{100 * sum(term in marked for term in listed[:size]) / size:.1f}"


def first_documents(path: Path, words: int) -> Iterator[str]:
    """Those that make up about so many words."""
    for _, document in CorpusFiles.find([path]).documents("", Monitor()):
        yield document.text
        if (words := words - len(document.text.split())) <= 0:
            return


def measure_shuffling(paths: Sequence[Path], sizes: Sequence[int]) -> bool:
    """Whether enough of the first terms stay, at each of these numbers of words."""
    columns = "Corpus", "Tokens", "Terms", "Seconds to find", f"Kept of the first {_FIRST}"
    common.print_header("Terms after shuffling", *columns)
    monitor, shares = Monitor(on_warning=lambda _: None), []
    for path, size in product(paths, sizes):
        documents, firsts = list(first_documents(path, size)), []
        for order in (documents, random.Random(0).sample(documents, len(documents))):
            with common.scratch_folder() as folder:
                with (copy := folder / "documents.jsonl").open("w", encoding="utf-8") as out:
                    out.writelines(json.dumps({"text": text}) + "\n" for text in order)
                corpus = indexed_prose(rarevec.read_corpus(copy, monitor=monitor), monitor)
                started = time.perf_counter()
                ranked = terms_of(corpus, None, monitor).ranked
                seconds = time.perf_counter() - started
            firsts.append({term.text for term in ranked[:_FIRST]})
        shares.append(len(firsts[0] & firsts[1]) / len(firsts[0]))
        name = path.name.partition(".")[0]
        common.print_row(
            name, f"{corpus.tokens:,}", f"{len(ranked):,}", seconds, f"{shares[-1]:.1%}"
        )
    return min(shares) >= _LEAST_KEPT


def measure_f1(folder: Path) -> None:
    columns = (
        "Corpus",
        "Marked",
        "F1",
        "F1, without the tuned third",
        f"Right of the first {_FIRST}",
    )
    common.print_header("Terms", *columns)
    with common.scratch_folder():
        for path in sorted(folder.glob("*.jsonl.xz")):
            name = path.name.partition(".")[0]
            lines = path.with_name(f"{name}-terms.tsv").read_text("utf-8").splitlines()
            marked = {line.partition("\t")[0] for line in lines}
            corpus = rarevec.read_corpus(path, options=ReadOptions(language=name[-2:]))
            ranked = terms_of(corpus, None, Monitor()).ranked
            listed = list(dict.fromkeys(term.text.lower() for term in ranked))
            rest, rest_marked = (
                [t for t in terms if not is_for_tuning(t)] for terms in (listed, marked)
            )
            common.print_row(
                name,
                len(marked),
                share_right(listed, marked, len(marked)),
                share_right(rest, marked, len(rest_marked)),
                share_right(listed, marked, _FIRST),
            )


def measure_abbreviations(path: Path) -> None:
    """Each half of the abstracts is one corpus. Pairs must be equal, but for case and spacing.

    A term stands for its variants too, since "PCBs" is listed under "PCB".
    """

    def plain(short: str, long: str) -> frozenset[str]:
        return frozenset("".join(name.lower().split()) for name in (short, long))

    with lzma.open(path, "rt", encoding="utf-8") as lines:
        abstracts = [json.loads(line) for line in lines]
    common.print_header("Abbreviations", "Abstracts", "Command", "Marked", "Recall", "Precision")
    for name, some in (
        ("Tuned on", abstracts[::2]),
        ("Held out", abstracts[1::2]),
        ("All", abstracts),
    ):
        marked = {plain(*pair) for abstract in some for pair in abstract["pairs"]}
        with common.scratch_folder() as folder:
            with (copy := folder / "abstracts.jsonl").open("w", encoding="utf-8") as out:
                out.writelines(json.dumps({"text": abstract["text"]}) + "\n" for abstract in some)
            terms = rarevec.find_terms(copy, with_known=True)
            groups = [listed.group for listed in rarevec.find_synonyms(copy)]
        shorts = (term for term in terms if term.kind == TermKind.ABBREVIATION)
        in_terms = {
            max((plain(form, long) for form in term.forms), key=marked.__contains__)
            for term in shorts
            for long in term.other_names
        }
        in_groups = {plain(*group.terms) for group in groups if group.reason == Reason.ABBREVIATION}
        for command, found in ("terms", in_terms), ("synonyms", in_groups):
            shares = (f"{len(found & marked) / len(whole):.1%}" for whole in (marked, found))
            common.print_row(name, command, len(marked), *shares)


def plain_term(name: str) -> str:
    """Without what is in brackets, case, spaces, hyphens and a last "s"."""
    name = re.sub(r"\(.*?\)", "", name).lower().replace("’", "'")
    return re.sub(r"[\s–-]", "", name).removesuffix("s")


def in_glossary(ranked: Sequence[Term], headwords: Collection[str]) -> tuple[list[Term], int]:
    """Those of the first terms that a glossary has, and its size, which is how many are taken."""
    listed = set(map(plain_term, headwords))
    found = {plain_term(term.headword): term for term in ranked[: len(listed)]}
    return [term for name, term in found.items() if name in listed], len(listed)


def measure_glossary(book: Path, glossary: Path, sample: int) -> None:
    """Then prints a `sample` of the definitions, for a reader to label."""
    headwords = [entry.headword for entry in rarevec.read_glossary(glossary)]
    with common.scratch_folder():
        ranked = rarevec.find_terms(book, with_known=True)
    by_uses = sorted(ranked, key=lambda term: -term.uses)
    columns = "Ranking", "Terms", "In the glossary", "Of those, with a definition"
    common.print_header("A book's glossary", *columns)
    for name, terms in ("The same terms, by their uses", by_uses), ("RareVec", ranked):
        right, size = in_glossary(terms, headwords)
        defined = [term for term in right if term.definition]
        shares = len(right) / size, len(defined) / max(len(right), 1)
        common.print_row(name, size, *(f"{share:.0%}" for share in shares))
    for term in random.Random(_SAMPLE_SEED).sample(defined, min(sample, len(defined))):
        print(f"{term.headword}: {term.definition}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    what = parser.add_mutually_exclusive_group(required=True)
    what.add_argument(
        "folder", type=Path, nargs="?", help="with NAME-LANG.jsonl.xz and NAME-LANG-terms.tsv"
    )
    what.add_argument("--shuffle", type=Path, nargs="+", metavar="CORPUS")
    what.add_argument("--abbreviations", type=Path, metavar="JSONL_XZ")
    what.add_argument("--glossary", type=Path, nargs=2, metavar=("BOOK", "GLOSSARY"))
    parser.add_argument("--sample", type=int, default=0, help="definitions to print")
    parser.add_argument("--words", type=int, nargs="+", default=[10**5, 10**6, 10**7])
    arguments = parser.parse_args()
    if arguments.folder:
        measure_f1(arguments.folder)
    elif arguments.glossary:
        book, glossary = arguments.glossary
        measure_glossary(book, glossary, arguments.sample)
    elif arguments.abbreviations:
        measure_abbreviations(arguments.abbreviations)
    elif not measure_shuffling(arguments.shuffle, arguments.words):
        raise SystemExit(f"Shuffling kept less than {_LEAST_KEPT:.0%} of the first terms.")


if __name__ == "__main__":
    main()
