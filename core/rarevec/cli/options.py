"""The options that several commands share."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from rarevec.vectors.files import VectorFormat

Corpora = Annotated[
    list[Path],
    Argument(
        metavar="CORPUS...",
        help="Text, JSON Lines or MediaWiki dumps, compressed or not, or folders of them.",
    ),
]
Out = Annotated[
    Path,
    Option("--out", "-o", help="Where to write the vectors: word2vec text, or binary for .bin."),
]
Format = Annotated[
    VectorFormat | None, Option(help="The word2vec format to write, whatever the suffix says.")
]
Encoding = Annotated[
    str | None, Option(help="The encoding of the files, such as cp1252. By default it is detected.")
]
Language = Annotated[str, Option(help="The language of the text: en, zh, de, …")]
TrustPickle = Annotated[
    bool, Option("--trust-pickle", help="Open gensim's own model files, which can run any code.")
]
Json = Annotated[bool, Option("--json", help="Print the result as JSON.")]
