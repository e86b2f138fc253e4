"""How many of the terms that `rarevec terms --all` lists were marked by people, in ACTER.

The list is cut at as many terms as were marked, so precision, recall and F1 are equal. Only the
`term` of each entry counts, and none of its variants. Settings were chosen on the third of the
terms that `is_for_tuning`.
"""

import argparse
import zlib
from collections.abc import Collection, Sequence
from pathlib import Path

import rarevec
from benchmarks import common
from rarevec import Monitor, ReadOptions
from rarevec.terms.stored import terms_of

_FIRST = 500


def is_for_tuning(term: str) -> bool:
    return zlib.crc32(term.encode()) % 3 == 0


def share_right(listed: Sequence[str], marked: Collection[str], size: int) -> str:
    return f"{100 * sum(term in marked for term in listed[:size]) / size:.1f}"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, help="with NAME-LANG.jsonl.xz and NAME-LANG-terms.tsv")
    columns = (
        "Corpus",
        "Marked",
        "F1",
        "F1, without the tuned third",
        f"Right of the first {_FIRST}",
    )
    common.print_header("Terms", *columns)
    with common.scratch_folder():
        for path in sorted(parser.parse_args().folder.glob("*.jsonl.xz")):
            name = path.name.partition(".")[0]
            lines = path.with_name(f"{name}-terms.tsv").read_text("utf-8").splitlines()
            marked = {line.partition("\t")[0] for line in lines}
            corpus = rarevec.read_corpus(path, options=ReadOptions(language=name[-2:]))
            ranked = terms_of(corpus, None, Monitor()).ranked
            listed = list(dict.fromkeys(term.text.lower() for term in ranked))
            rest, rest_marked = (
                [t for t in each if not is_for_tuning(t)] for each in (listed, marked)
            )
            common.print_row(
                name,
                len(marked),
                share_right(listed, marked, len(marked)),
                share_right(rest, marked, len(rest_marked)),
                share_right(listed, marked, _FIRST),
            )


if __name__ == "__main__":
    main()
