"""Writing groups of synonyms for a search engine, or as a table."""

from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

import regex

from rarevec.errors import FileError, one_or_many
from rarevec.files.reading import AnyPath
from rarevec.files.spreadsheets import write_csv
from rarevec.files.writing import replacing_file
from rarevec.terms.doubts import own_doubt
from rarevec.terms.review import GroupStatus, ListedGroup
from rarevec.terms.synonyms import Reason, SynonymGroup

_SPECIAL = regex.compile(r"[\\,]|=(?=>)|^#")
_HEAD = """\
Synonyms from RareVec, for use at query time. Terms are split as the standard tokenizer splits
them. The rules work in Solr's stock text_en, and better with the analyzers below, which search
for a synonym of several words as a phrase. These have no stop filter: before the synonyms, one
makes Elasticsearch and OpenSearch refuse the file. For another language than English, put its
stemmer in place of the possessive filter and Porter's.

A rule with an arrow works one way: a search for its left side finds all that is on its right.

Solr, in the schema:
<fieldType name="text_synonyms" class="solr.TextField" positionIncrementGap="100"
           autoGeneratePhraseQueries="true">
  <analyzer type="index">
    <tokenizer class="solr.StandardTokenizerFactory"/>
    <filter class="solr.LowerCaseFilterFactory"/>
    <filter class="solr.EnglishPossessiveFilterFactory"/>
    <filter class="solr.PorterStemFilterFactory"/>
  </analyzer>
  <analyzer type="query">
    <tokenizer class="solr.StandardTokenizerFactory"/>
    <filter class="solr.SynonymGraphFilterFactory" synonyms="synonyms.txt" ignoreCase="true"/>
    <filter class="solr.LowerCaseFilterFactory"/>
    <filter class="solr.EnglishPossessiveFilterFactory"/>
    <filter class="solr.PorterStemFilterFactory"/>
  </analyzer>
</fieldType>

Elasticsearch and OpenSearch, to create an index, with this file in each node's config folder:
{
  "settings": {"analysis": {
    "filter": {
      "synonyms": {"type": "synonym_graph", "synonyms_path": "synonyms.txt"},
      "possessive": {"type": "stemmer", "language": "possessive_english"}
    },
    "analyzer": {
      "text_index": {"tokenizer": "standard", "filter": ["lowercase", "possessive", "porter_stem"]},
      "text_search": {
        "tokenizer": "standard", "filter": ["lowercase", "synonyms", "possessive", "porter_stem"]
      }
    }
  }},
  "mappings": {"properties": {
    "text": {"type": "text", "analyzer": "text_index", "search_analyzer": "text_search"}
  }}
}
"""
_HELD_BACK = "Held back, each below its reason. To use one, accept it in RareVec or uncomment it."


def write_synonyms(groups: Iterable[ListedGroup], path: AnyPath) -> None:
    """Write groups of synonyms for Solr, Elasticsearch and OpenSearch, or as a table.

    Args:
        groups: As `find_synonyms` gives them. Those that are held back become comments.
        path: The file. It is a table if its name ends in `.csv`.

    Example:
        >>> rarevec.write_synonyms(rarevec.find_synonyms("papers"), "synonyms.txt")
    """
    groups, path = one_or_many(ListedGroup, groups=groups), Path(path)
    if path.suffix.lower() in (".json", ".tsv", ".xlsx"):
        raise FileError(path, "synonyms are written as .csv, or in Solr's format, such as .txt.")
    if path.suffix.lower() == ".csv":
        _write_table(groups, path)
        return
    with replacing_file(path) as file:
        file.writelines(f"{line}\n".encode(errors="replace") for line in _solr_lines(groups))


def _write_table(groups: Sequence[ListedGroup], path: Path) -> None:
    width = max((len(listed.group.terms) for listed in groups), default=2)

    def row(listed: ListedGroup) -> list[str | int | None]:
        group = listed.group
        terms = [*group.terms, *[""] * (width - len(group.terms))]
        judged = group.reason, group.evidence, listed.status, listed.doubt
        return [*terms, *judged, group.only_from, listed.added_documents, listed.helped_term]

    header = [f"term {number + 1}" for number in range(width)]
    header += [
        "reason",
        "evidence",
        "status",
        "doubt",
        "only from",
        "added documents",
        "helped term",
    ]
    write_csv(path, header, map(row, groups))


def _solr_lines(groups: Sequence[ListedGroup]) -> Iterator[str]:
    yield from (f"# {line}".rstrip() for line in _HEAD.splitlines())
    live = [listed for listed in groups if listed.status == GroupStatus.LIVE]
    for reason in Reason:
        if own := [listed for listed in live if listed.group.reason == reason]:
            yield from ("", f"## {reason.capitalize()}")
        for listed in own:
            if caution := own_doubt(listed.group):
                yield f"## Accepted despite this: {caution}"
            yield _rule(listed.group)
    if held_back := [listed for listed in groups if listed.status == GroupStatus.HELD_BACK]:
        yield from ("", f"## {_HELD_BACK}")
    doubt = ""
    for listed in sorted(held_back, key=lambda listed: listed.doubt):
        if listed.doubt != doubt:
            yield from ("", f"## {listed.doubt}")
        group, doubt = listed.group, listed.doubt
        yield f"# {_rule(group) if group.makes_rule else _joined(group.terms)}"


def _rule(group: SynonymGroup) -> str:
    """A one-way rule replaces its left side, so that is on the right too."""
    terms = _joined(group.rule)
    return f"{_joined(group.inputs)} => {terms}" if group.only_from else terms


def _joined(terms: Sequence[str]) -> str:
    return ", ".join(_SPECIAL.sub(r"\\\g<0>", term) for term in terms)
