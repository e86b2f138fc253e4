"""The options that several commands share."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from rarevec.cli.gathering import gathering
from rarevec.files.reading import ReadOptions
from rarevec.vectors.files import VectorFormat

Corpora = Annotated[
    list[Path],
    Argument(
        metavar="CORPUS...",
        help="Documents, tables or MediaWiki dumps, or folders or archives of them.",
    ),
]
OUT_HELP = "The file to write: word2vec text, or binary (.bin), gensim (.kv) or Projector (.tsv)."
Out = Annotated[Path, Option("--out", "-o", help=OUT_HELP)]
Format = Annotated[
    VectorFormat | None, Option(help="The format to write, whatever the suffix says.")
]
Encoding = Annotated[
    str | None, Option(help="The encoding of the files, such as cp1252. By default it is detected.")
]
Language = Annotated[str, Option(help="The language of the text: en, zh, de, …")]
TrustPickle = Annotated[
    bool, Option("--trust-pickle", help="Open gensim's own model files, which can run any code.")
]
Json = Annotated[bool, Option("--json", help="Print the result as JSON.")]

TextColumn = Annotated[
    str | None, Option(help="The column (heading or number) or JSON field with the text.")
]
TitleColumn = Annotated[
    str | None, Option(help="The column or JSON field with the titles; '' for none.")
]
Member = Annotated[
    str | None, Option(help="The file to read in an archive, or the sheet in a workbook.")
]

_READ_OPTIONS = {
    "encoding": Encoding,
    "language": Language,
    "trust_pickle": TrustPickle,
    "text_column": TextColumn,
    "title_column": TitleColumn,
    "member": Member,
    "first_words": Annotated[int | None, Option(help="Read only the first so many vectors.")],
}
reads_files = gathering(ReadOptions, "options", _READ_OPTIONS)
"""Gives a command a flag for each field of `ReadOptions`, gathered in its `options`."""
