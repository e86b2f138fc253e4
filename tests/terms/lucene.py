"""Lucene as a search engine sets it up: with Solr's stock chain, or one from a file's head."""

import json
import os
import re
import shutil
import subprocess
from contextlib import contextmanager
from pathlib import Path
from typing import NamedTuple

import pytest
from lxml import etree


class Chain(NamedTuple):
    index: list
    query: list
    has_phrases: bool


# `text_en` of Solr's _default configset. Its stop words are Lucene's own for English.
_AFTER = ["stop ignoreCase=true", "lowercase", "englishPossessive", "porterStem"]
STOCK = Chain(_AFTER, ["synonymGraph synonyms=synonyms.txt ignoreCase=true", *_AFTER], False)
_IN_LUCENE = {
    "lowercase": "lowercase",
    "porter_stem": "porterStem",
    "stemmer language=possessive_english": "englishPossessive",
}


def _filter(name, options):
    return " ".join([name, *(f"{key}={value}" for key, value in options.items())])


def _head(text):
    return re.sub(r"(?m)^# ?", "", text)


def solr_chain(text):
    field = etree.fromstring(re.search(r"(?s)<fieldType.*</fieldType>", _head(text))[0])

    def filters(kind):
        tokenizer, *steps = field.find(f"analyzer[@type='{kind}']")
        assert tokenizer.get("class") == "solr.StandardTokenizerFactory"
        names = [re.fullmatch(r"solr\.(\w+)FilterFactory", s.attrib.pop("class"))[1] for s in steps]
        return [_filter(name, step.attrib) for name, step in zip(names, steps, strict=True)]

    return Chain(
        filters("index"), filters("query"), field.get("autoGeneratePhraseQueries") == "true"
    )


def elasticsearch_chain(text):
    """A `match` query takes a synonym of several words for a phrase."""
    index = json.loads(re.search(r"(?ms)^\{$.*^\}$", _head(text))[0])
    analysis, [field] = index["settings"]["analysis"], index["mappings"]["properties"].values()

    def filters(kind):
        analyzer = analysis["analyzer"][field[kind]]
        assert analyzer["tokenizer"] == "standard"
        for name in analyzer["filter"]:
            options = dict(analysis["filter"].get(name, {"type": name}))
            step = _filter(options.pop("type"), options)
            yield step if step.startswith("synonym_graph") else _IN_LUCENE[step]

    return Chain([*filters("analyzer")], [*filters("search_analyzer")], True)


class Lucene:
    """Documents are known by their numbers. The rules are those of `folder / "synonyms.txt"`."""

    def __init__(self, process, folder):
        self._process, self.folder = process, folder

    def _ask(self, *fields):
        print(*fields, sep="\t", file=self._process.stdin, flush=True)
        answer = self._process.stdout.readline()
        assert answer, "Lucene has ended"
        assert not answer.startswith("refused: "), answer
        return [part.split() for part in answer.split("\t")]

    def index(self, texts, chain):
        lines = "".join(" ".join(text.split()) + "\n" for text in texts)
        (self.folder / "documents.txt").write_text(lines, "utf-8")
        self._ask("index", "documents.txt", *chain.index)

    def use(self, chain, *, synonyms=True):
        self._ask("parser", chain.has_phrases, *(chain.query if synonyms else chain.index))

    def search(self, queries, limit=500):
        """The documents that each query finds, best first."""
        results = zip(queries, self._ask("search", limit, *queries), strict=True)
        return {query: list(map(int, documents)) for query, documents in results}

    def terms(self, queries):
        """The terms that each query searches for."""
        return dict(zip(queries, map(set, self._ask("terms", *queries)), strict=True))

    def tokens(self, text):
        return tuple(self._ask("tokens", text)[0])


@contextmanager
def running_lucene(folder):
    names = "core", "analyzers-common", "queryparser"
    jars = [jar for name in names for jar in Path("/usr/share/java").glob(f"lucene-{name}-8*.jar")]
    if len(jars) < len(names) or not shutil.which("javac"):
        give_up = pytest.fail if os.environ.get("RAREVEC_REQUIRE_SERVERS") else pytest.skip
        give_up("Debian's liblucene8-java and default-jdk-headless are not installed")
    command = ["java", "-XX:TieredStopAtLevel=1", "-XX:+UseSerialGC", "-cp"]
    command += [os.pathsep.join(map(str, jars)), Path(__file__).with_name("Search.java"), folder]
    pipe = subprocess.PIPE
    with subprocess.Popen(command, stdin=pipe, stdout=pipe, encoding="utf-8") as process:
        yield Lucene(process, folder)
