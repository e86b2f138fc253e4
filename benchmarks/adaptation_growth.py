"""How the time and the memory of `rarevec adapt` grow with the text.

The texts are beginnings of the Wikipedia articles. Beyond their end they come again with each
line's words in another order, which adds text that is no repeat, but adds no word.
"""

import json
from collections.abc import Iterator
from itertools import count
from pathlib import Path

import rarevec
from benchmarks import common
from benchmarks.adaptation_speed import adapt
from rarevec.corpus.files import CorpusFiles


def articles(path: Path) -> Iterator[str]:
    for step in count(1):
        for _, document in CorpusFiles.find([path]).documents("", rarevec.Monitor()):
            lines = [line.split() for line in document.text.splitlines()]
            mixed = (
                [word for first in range(step) for word in line[first::step]] for line in lines
            )
            yield "\n".join(map(" ".join, mixed))


def write_beginning(source: Path, words: int, path: Path) -> Path:
    with path.open("w", encoding="utf-8") as out:
        for text in articles(source):
            print(json.dumps({"text": text}), file=out)
            if (words := words - len(text.split())) <= 0:
                break
    return path


def main() -> None:
    parser = common.parser(__doc__)
    parser.add_argument("--millions", type=int, nargs="+", default=[1, 10, 100], help="of words")
    arguments = parser.parse_args()
    source = arguments.data.corpus("enwiki-articles")
    columns = "Text", "Tokens", "Distinct", "Seconds", "For a million tokens", "Peak MB", "Private"
    with common.scratch_folder() as folder:
        adapt(rarevec.sample_corpus(), folder)  # Compiling happens once, and is left out.
        common.print_header("Adapting the starter", *columns)
        for millions in (*arguments.millions, None):
            path = (
                write_beginning(source, millions * 10**6, folder / "a.jsonl")
                if millions
                else source
            )
            seconds, *megabytes = adapt(path, folder)
            corpus = rarevec.read_corpus(path)
            sizes = f"{corpus.tokens:,}", f"{len(corpus.words):,}"
            name, pace = f"{millions}M" if millions else source.name, 1e6 * seconds / corpus.tokens
            common.print_row(name, *sizes, seconds, pace, *megabytes)


if __name__ == "__main__":
    main()
