"""The options that several commands share. A command receives a group of them as one object."""

import inspect
from collections.abc import Callable, Mapping
from dataclasses import dataclass, fields
from functools import wraps
from pathlib import Path
from typing import Annotated, Any, TypeAlias

from typer import Argument, Context, Option

import rarevec
from rarevec import (
    Extra,
    InferenceSettings,
    Method,
    Monitor,
    OnlineOptions,
    Project,
    ReadOptions,
    SettingError,
)
from rarevec.cli.terminal import FLAG_NAMES
from rarevec.model.language_pack import language_pack
from rarevec.text.language import DEFAULT_LANGUAGE
from rarevec.vectors.files import VectorFormat

Command: TypeAlias = Callable[..., None]


def _gathering(
    group: type[Any], parameter: str, flags: Mapping[str, object] | None = None
) -> Callable[[Command], Command]:
    """A decorator that replaces a command's `parameter` with a flag for each field of `group`.

    `flags` chooses the fields and annotates them for typer, if the dataclass does not do so itself.
    """
    chosen = [field for field in fields(group) if flags is None or field.name in flags]
    names = {field.name: FLAG_NAMES.get(field.name, field.name) for field in chosen}
    added = [
        inspect.Parameter(
            names[field.name],
            inspect.Parameter.KEYWORD_ONLY,
            default=field.default,
            annotation=flags[field.name] if flags else field.type,
        )
        for field in chosen
    ]

    def decorate(command: Command) -> Command:
        @wraps(command)
        def gather(**given: Any) -> None:  # noqa: ANN401 (typer has checked the types)
            gathered = group(**{name: given.pop(flag) for name, flag in names.items()})
            command(**given, **{parameter: gathered})

        own = inspect.signature(command).parameters
        parameters = [*(own[name] for name in own if name != parameter), *added]
        gather.__dict__["__signature__"] = inspect.Signature(parameters)
        gather.__annotations__ = {own.name: own.annotation for own in parameters}
        return gather

    return decorate


Corpora = Annotated[
    list[Path],
    Argument(
        metavar="CORPUS...",
        help="Documents, tables or MediaWiki dumps, or folders or archives of them.",
    ),
]
OUT_HELP = "The file to write: word2vec text, or binary (.bin), gensim (.kv) or Projector (.tsv)."
Out = Annotated[Path, Option("--out", "-o", help=OUT_HELP)]
OptionalOut = Annotated[Path | None, Option("--out", "-o", help=OUT_HELP)]
Merge = Annotated[bool, Option("--merge", help="Write the whole base too.")]
Senses = Annotated[
    bool, Option("--senses", help="Also write a word's further senses, as word#2 and word#3.")
]
ReportOut = Annotated[
    Path | None,
    Option(help="Write each word's status, evidence, neighbours and change: .csv or .json."),
]
EncoderOut = Annotated[
    Path | None,
    Option(
        metavar="FOLDER",
        help="Write an encoder of whole texts, for model2vec and sentence-transformers.",
    ),
]
DocumentsOut = Annotated[
    Path | None, Option(help="Write each document's vector: .npy, or .tsv for the Projector.")
]
WithInflections = Annotated[
    bool,
    Option("--with-inflections", help="Keep a word's own forms and phrases among its neighbours."),
]
RecordsOut = Annotated[Path | None, Option("--out", "-o", help="Write the table: .csv or .json.")]
Format = Annotated[
    VectorFormat | None, Option(help="The format to write, whatever the suffix says.")
]
Encoding = Annotated[
    str | None, Option(help="The encoding of the files, such as cp1252. By default it is detected.")
]
Language = Annotated[
    str | None, Option(help="The language of the text: en, zh, de, …  [default: recognised, or en]")
]
TrustPickle = Annotated[
    bool, Option("--trust-pickle", help="Open gensim's own model files, which can run any code.")
]
Bin = Annotated[
    str | None,
    Option(
        "--bin",
        metavar="N",
        help="Bin that column's numbers or years by N. Dates: also month or day.",
    ),
]
Where = Annotated[
    list[str] | None,
    Option(
        metavar="CONDITION", help="Only rows such as party=Green or 'year>=1980'. May be repeated."
    ),
]
ShowMethod = Annotated[
    bool, Option("--cite", help="Also print a paragraph on the method, with its references.")
]
Json = Annotated[bool, Option("--json", help="Print the result as JSON.")]
Jobs = Annotated[
    int | None,
    Option(min=1, help="How many processes work.  [default: one a core, if that pays]"),
]
Scheduler = Annotated[
    str | None, Option(metavar="ADDRESS", help="Work on the Dask cluster at this address.")
]

TextColumn = Annotated[
    str | None, Option(help="The column (heading or number) or JSON field with the text.")
]
TitleColumn = Annotated[
    str | None, Option(help="The column or JSON field with the titles; '' for none.")
]
Member = Annotated[
    str | None, Option(help="The file to read in an archive, or the sheet in a workbook.")
]
Keep = Annotated[
    list[Extra] | None,
    Option(
        metavar="KIND",
        help=f"Read this too, though it is not prose: {', '.join(Extra)}. May be repeated.",
    ),
]
ReadAs = Annotated[
    str | None,
    Option(
        metavar="FORMAT",
        help="The corpus's format, such as text, html, csv, json or latex. A wrong name lists all."
        "  [default: recognised]",
    ),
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
reads_files = _gathering(ReadOptions, "options", _READ_OPTIONS)
"""Gives a command flags for the fields of `ReadOptions`, gathered in its `options`."""
reads_corpora = _gathering(ReadOptions, "options", _READ_OPTIONS | {"keep": Keep, "format": ReadAs})
"""The same, with those that concern only corpora."""


BaseFile = Annotated[
    Path | None,
    Option("--vectors", help="The base vectors.  [default: the language's starter model]"),
]

_SOURCE_HELP = (
    "What to search; may be repeated. On this computer: a corpus, an index, a ZIM file, MeSH, "
    "Cilin, glossary or wordnet. Online: wikipedia[:LANG], wiktionary[:LANG], europepmc, "
    "searxng:URL, mediawiki:API_URL, or baidu (experimental).  [default: glossary, for English]"
)
_LEXICON_HELP = (
    "What gives the numbers of senses: wordnet, none, MeSH, Cilin, or a table of words and counts."
    "  [default: the starter's own, or wordnet for English, else none]"
)
Contact = Annotated[
    str,
    Option(
        envvar="RAREVEC_CONTACT", help="Your e-mail or web address, which online sources are told."
    ),
]


@dataclass(frozen=True, kw_only=True)
class InferenceFlags:
    """Each field is a flag."""

    sources: Annotated[list[str] | None, Option("--source", help=_SOURCE_HELP)] = None
    no_glossary: Annotated[
        bool, Option("--no-glossary", help="Do not search the built-in dictionary by default.")
    ] = False
    lexicon: Annotated[str | None, Option(help=_LEXICON_HELP)] = None
    refine: Annotated[
        bool, Option("--refine", help="Also improve words that the base seldom saw.")
    ] = False
    hits: Annotated[int, Option(help="m: search results to read for a word.")] = (
        InferenceSettings.hits
    )
    related_words: Annotated[int, Option(help="n: related words in the coarse vector.")] = (
        InferenceSettings.related_words
    )
    epochs: Annotated[int, Option(help="K: passes of fine-tuning.")] = InferenceSettings.epochs
    step: Annotated[float, Option(help="Δ: the length of a move of fine-tuning.")] = (
        InferenceSettings.step
    )
    stop_words: Annotated[
        Path | None, Option(help="A list of stop words, in place of the language's.")
    ] = None
    noise_words: Annotated[
        Path | None, Option(help="A list of words that get a title dropped, in place of the usual.")
    ] = None
    contact: Contact = ""
    offline: Annotated[
        bool, Option("--offline", help="Send nothing: use only the answers kept from before.")
    ] = False
    refresh: Annotated[
        bool, Option("--refresh", help="Ask online sources again, even what they have answered.")
    ] = False

    def __post_init__(self) -> None:
        if (
            self.no_glossary
            and "glossary" in (self.sources or ())
            and not Path("glossary").exists()
        ):
            raise SettingError("Give either --source glossary or --no-glossary.")

    @property
    def inputs(self) -> list[Path]:
        """Whatever may be a file, and so must not be overwritten."""
        named = [*(self.sources or ()), self.lexicon, self.stop_words, self.noise_words]
        return [Path(name) for name in named if name]

    @property
    def named_sources(self) -> list[str] | None:
        """`None` stands for the usual ones."""
        return self.sources or ([] if self.no_glossary else None)

    @property
    def online(self) -> OnlineOptions:
        return OnlineOptions(contact=self.contact, offline=self.offline, refresh=self.refresh)

    def settings(self, method: Method, options: ReadOptions, monitor: Monitor) -> InferenceSettings:
        def listed(path: Path | None) -> frozenset[str] | None:
            if path is None:
                return None
            return frozenset(rarevec.read_words(path, options=options, monitor=monitor))

        return InferenceSettings(
            method=method,
            refine=self.refine,
            hits=self.hits,
            related_words=self.related_words,
            epochs=self.epochs,
            step=self.step,
            language=options.language or DEFAULT_LANGUAGE,
            stop_words=listed(self.stop_words),
            noise_words=listed(self.noise_words),
        )


def named_options(context: Context) -> list[str]:
    sources = {name: context.get_parameter_source(name) for name in context.params}
    return [name for name, source in sources.items() if source and source.name != "DEFAULT"]


def open_with_base(
    path: Path, vectors: Path | None, options: ReadOptions, monitor: Monitor
) -> Project:
    """A project that a command adds to. Any --vectors must be its base."""
    project = Project.open(path, trust_pickle=options.trust_pickle, monitor=monitor)
    if vectors:
        project.require_base(vectors, options=options, monitor=monitor)
    return project


def warn_if_no_starter(language: str | None, monitor: Monitor) -> None:
    if not (pack := language_pack(language)).has_starter:
        monitor.warn(
            f"{pack.rules.name} has no starter model, so the English one is used. Give vectors of "
            "your language with --vectors, or let “rarevec adapt” train some."
        )


infers = _gathering(InferenceFlags, "flags")
"""Decorates a command whose parameters include `flags: InferenceFlags`."""


def check_workers(jobs: int | None, scheduler: str | None) -> None:
    if scheduler and jobs is not None:
        raise SettingError("--jobs is for this computer. On a cluster, its workers decide.")
