"""The options that say how to infer, shared by every command that does."""

from dataclasses import dataclass, replace
from pathlib import Path
from typing import Annotated

from typer import Option

import rarevec
from rarevec import (
    InferenceSettings,
    Method,
    Monitor,
    OnlineOptions,
    ReadOptions,
)
from rarevec.cli.gathering import gathering
from rarevec.project.recipe import Recipe

BaseFile = Annotated[
    Path | None, Option("--vectors", help="The base vectors.  [default: the English starter model]")
]

_SOURCE_HELP = (
    "What to search; may be repeated. On this computer: a corpus, an index, a ZIM file, MeSH, "
    "Cilin or wordnet. Online: wikipedia[:LANG], wiktionary[:LANG], europepmc, searxng:URL, "
    "mediawiki:API_URL, or baidu (experimental)."
)
_LEXICON_HELP = (
    "What gives the numbers of senses: wordnet, none, MeSH, Cilin, or a table of words and counts."
    "  [default: wordnet for English, else none]"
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

    @property
    def inputs(self) -> list[Path]:
        """Whatever may be a file, and so must not be overwritten."""
        named = [*(self.sources or ()), self.lexicon, self.stop_words, self.noise_words]
        return [Path(name) for name in named if name]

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
            language=options.language,
            stop_words=listed(self.stop_words),
            noise_words=listed(self.noise_words),
        )

    def recipe(
        self, vectors: Path | None, method: Method, options: ReadOptions, monitor: Monitor
    ) -> Recipe:
        settings, sources = self.settings(method, options, monitor), self.sources or ()
        return Recipe.of(vectors, sources, self.lexicon, settings, options, self.online)


def with_base_loaded(recipe: Recipe, monitor: Monitor) -> Recipe:
    if recipe.base.is_starter and not recipe.is_english:
        monitor.warn("the starter model is English. Give vectors of your language with --vectors.")
    return replace(recipe, base=recipe.base.loaded(monitor))


infers = gathering(InferenceFlags, "flags")
"""Decorates a command whose parameters include `flags: InferenceFlags`."""
