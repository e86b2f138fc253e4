"""Searching across languages, on manuals whose pages have the same file names in each.

A page's title, or one of its sentences, should find that page in another language. No labels are
needed. It reads Debian's gimp-help-* and debian-handbook.
"""

import argparse
import json
import random
import re
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np
from lxml import html

import rarevec
from benchmarks import common
from benchmarks.judged import DEPTH
from benchmarks.text_peers import BagOfWords
from rarevec.retrieval.tokens import splitter_for
from rarevec.text.words import split_sentences

_HANDBOOK = Path("/usr/share/doc/debian-handbook/html")
_FOLDERS = "en-US", "de-DE", "fr-FR", "es-ES", "it-IT", "pt-BR", "nl-NL", "zh-CN"
MANUALS = {
    "gimp": {code: Path("/usr/share/gimp/2.0/help") / code for code in ("en", "de", "fr")},
    "handbook": {name[:2]: _HANDBOOK / name for name in _FOLDERS},
}
_PAIRS = (
    "gimp:de:en,fr", "gimp:fr:en,de", "gimp:en:de,fr", "handbook:en:de,fr,es,it,pt,nl,zh",
    "handbook:zh:en,de", "handbook:es:en,fr",
)  # fmt: skip
_MOST_PAGES = 150
"""That are asked for."""
_SENTENCE = range(60, 200)
"""Bytes of one that is a query."""
_ENGLISH_SHARE = 0.85
"""A text is untranslated if the English manual has so many of its words."""
_NUMBERING = re.compile(r"^(\w+\s)?[\dA-Z]+(\.\d+)*\.\s|^第\s\d+\s章")


class Page(NamedTuple):
    title: str
    paragraphs: list[str]


def read_manual(folder: Path) -> dict[str, Page]:
    """Without the links to other pages, and without titles, which would give the answer away."""
    pages = {}
    for path in sorted(folder.glob("*.html")):
        tree = html.fromstring(path.read_bytes())
        found = tree.xpath('//p[not(@class="title")] | //div[@class="para"]')
        paragraphs = [" ".join(element.text_content().split()) for element in found]
        title = _NUMBERING.sub("", " ".join(tree.findtext(".//title", "").split())).strip()
        pages[path.name] = Page(title, list(filter(None, paragraphs)))
    return pages


def translated(manual: str, code: str) -> dict[str, Page]:
    """Without what is left in English, and without pages that are then mostly gone."""
    pages = read_manual(MANUALS[manual][code])
    if code == "en":
        return {name: page for name, page in pages.items() if page.paragraphs}
    english = read_manual(MANUALS[manual]["en"])
    known = {word for page in english.values() for word in _words(page.title, *page.paragraphs)}

    def is_left(text: str) -> bool:
        return sum(word in known for word in _words(text)) >= _ENGLISH_SHARE * len(_words(text))

    kept = {}
    for name, (title, paragraphs) in pages.items():
        own = [paragraph for paragraph in paragraphs if not is_left(paragraph)]
        if 2 * len(own) > len(paragraphs):
            kept[name] = Page("" if is_left(title) else title, own)
    return kept


def _words(*texts: str) -> list[str]:
    return re.findall(r"[^\W\d]+", " ".join(texts).lower())


def queries_for(pages: dict[str, Page], names: Sequence[str]) -> Iterator[dict[str, str]]:
    """The titles, and a sentence that no other page has, each by its page's name."""
    yield {name: pages[name].title for name in names if pages[name].title}
    rng, sentences = random.Random(0), {}
    whole = "\n".join(paragraph for page in pages.values() for paragraph in page.paragraphs)
    for name in names:
        own = (s for paragraph in pages[name].paragraphs for s in split_sentences(paragraph))
        fitting = [sentence for sentence in own if len(sentence.encode()) in _SENTENCE]
        if fitting and whole.count(sentence := rng.choice(fitting)) == 1:
            sentences[name] = sentence
    yield sentences


def reciprocal_rank(rankings: Sequence[Sequence[int]], wanted: Sequence[int]) -> float:
    """The mean, × 100, among the first ten."""
    pages = [list(dict.fromkeys(ranking))[:DEPTH] for ranking in rankings]
    pairs = zip(pages, wanted, strict=True)
    return 100 * float(np.mean([1 / (own.index(at) + 1) if at in own else 0 for own, at in pairs]))


class SearchedManual:
    def __init__(self, manual: str, code: str, work: Path) -> None:
        self._manual, self._code, self._pages = manual, code, translated(manual, code)
        texts = ["\n".join(page.paragraphs) for page in self._pages.values()]
        corpus, lines = work / f"{manual}-{code}.jsonl", (json.dumps({"text": t}) for t in texts)
        if not corpus.exists():
            corpus.write_text("\n".join(lines))
        self.project = rarevec.adapt(corpus, options=rarevec.ReadOptions(language=code))
        splitter = splitter_for(code)
        rules = splitter.language

        def stems(text: str) -> list[str]:
            return splitter.stems(
                [word for word in rules.parts(text) if word not in rules.stop_words]
            )

        self._bag = BagOfWords(texts, stems)

    def scores(self, language: str) -> list[float]:
        """For titles and for sentences: by search, by BM25, and the share read in `language`."""
        pages, numbers = (
            translated(self._manual, language),
            {n: at for at, n in enumerate(self._pages)},
        )
        names = [name for name in pages if name in numbers]
        names = random.Random(0).sample(names, min(len(names), _MOST_PAGES))
        scores: list[float] = []
        for queries in queries_for(pages, names):
            wanted = [numbers[name] for name in queries]
            results = [self.project.search(query) for query in queries.values()]
            by_bm25 = self._bag.bm25(list(queries.values()))
            scores += (
                reciprocal_rank([[hit.document for hit in r.hits] for r in results], wanted),
                reciprocal_rank(
                    [[at for at in np.argsort(-s)[:DEPTH] if s[at]] for s in by_bm25], wanted
                ),
                100 * float(np.mean([result.language == language for result in results])),
            )
        return [len(names), *scores]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("pairs", nargs="*", default=_PAIRS, help="MANUAL:TEXT:QUERY,QUERY...")
    columns = "search", "BM25", "language right, %"
    headings = (f"{kind}: {column}" for kind in ("Titles", "Sentences") for column in columns)
    common.print_header("Mean reciprocal rank × 100", "Manual", "Text", "Query", "Pages", *headings)
    with common.scratch_folder() as work:
        for manual, code, others in (pair.split(":") for pair in parser.parse_args().pairs):
            searched = SearchedManual(manual, code, work)
            for language in (code, *filter(None, others.split(","))):
                common.print_row(manual, code, language, *searched.scores(language))


if __name__ == "__main__":
    main()
