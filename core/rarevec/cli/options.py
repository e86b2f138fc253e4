"""The options that several commands share."""

import inspect
from collections.abc import Callable
from dataclasses import fields
from functools import wraps
from pathlib import Path
from typing import Annotated, Any

from typer import Argument, Option

from rarevec.reading import ReadOptions
from rarevec.vectors.files import VectorFormat

Corpora = Annotated[
    list[Path],
    Argument(
        metavar="CORPUS...",
        help="Documents, tables or MediaWiki dumps, or folders or archives of them.",
    ),
]
Out = Annotated[
    Path,
    Option("--out", "-o", help="Where to write the vectors: word2vec text, or binary for .bin."),
]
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

_READ_OPTIONS = {
    "encoding": Encoding,
    "language": Language,
    "trust_pickle": TrustPickle,
    "text_column": Annotated[
        str | None, Option(help="The column (heading or number) or JSON field with the text.")
    ],
    "title_column": Annotated[
        str | None, Option(help="The column or JSON field with the titles; '' for none.")
    ],
    "member": Annotated[
        str | None, Option(help="The file to read in an archive, or the sheet in a workbook.")
    ],
    "first_words": Annotated[int | None, Option(help="Read only the first so many vectors.")],
}


def reads_files(command: Callable[..., None]) -> Callable[..., None]:
    """Give `command` a flag for each field of `ReadOptions`, gathered in its `options`."""

    @wraps(command)
    def gathering(**given: Any) -> None:  # noqa: ANN401 (typer has checked the types)
        options = ReadOptions(**{name: given.pop(name) for name in _READ_OPTIONS})
        command(**given, options=options)

    own = inspect.signature(command).parameters
    flags = [
        inspect.Parameter(
            field.name,
            inspect.Parameter.KEYWORD_ONLY,
            default=field.default,
            annotation=_READ_OPTIONS[field.name],
        )
        for field in fields(ReadOptions)
    ]
    parameters = [*(own[name] for name in own if name != "options"), *flags]
    gathering.__dict__["__signature__"] = inspect.Signature(parameters)
    gathering.__annotations__ = {each.name: each.annotation for each in parameters}
    return gathering
