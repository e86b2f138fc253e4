"""A glossary in TermBase eXchange (ISO 30042).

It is written as TBX-Basic in the edition of 2008, whose root is `martif`: translate-toolkit and
OmegaT know the elements by those names. The edition of 2019 is read too.
"""

import re
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple, TypeAlias

from lxml import etree

from rarevec.errors import ChoiceError, FileError
from rarevec.files.archives import reporting_damage
from rarevec.files.reading import InputFile
from rarevec.files.writing import replacing_file
from rarevec.monitor import Monitor
from rarevec.terms.glossary.cells import join_names, split_names
from rarevec.terms.glossary.entry import GlossaryEntry
from rarevec.terms.term import TermKind, plain_kind

Element: TypeAlias = etree._Element

_LANG = "{http://www.w3.org/XML/1998/namespace}lang"
_CONCEPTS = "{*}termEntry", "{*}conceptEntry"
_LANGUAGES = "{*}langSet", "{*}langSec", "{*}langGroup"
_TERMS = "{*}tig", "{*}ntig", "{*}termSec", "{*}termGroup"
_SENSE_IN_ID = re.compile(r"c\d+-sense([0-9]{1,9})")
_SHORT_TYPES = "abbreviation", "acronym", "initialism"
_UNWANTED = "deprecated", "superseded", "notrecommended", "obsolete", "forbidden"
_SEE_ALSO = "See also: "
"""Begins the note that names the related terms which have no entry to refer to."""
_INDENTED_LINE = re.compile(r"\n[ \t]+")


def write_tbx(
    entries: Sequence[GlossaryEntry], path: Path, language: str, title: str, monitor: Monitor
) -> None:
    if not entries:
        raise FileError(path, "there is no entry to write, and a TBX file must have one.")
    root = etree.Element("martif", {"type": "TBX-Basic", _LANG: language})
    about = _add(header := _add(root, "martifHeader"), "fileDesc")
    _add(_add(about, "titleStmt"), "title", title)
    _add(_add(about, "sourceDesc"), "p", "Made with RareVec.")
    _add(_add(header, "encodingDesc"), "p", "TBXBasicXCSV02.xcs", type="XCSURI")
    body, ids_by_headword = _add(_add(root, "text"), "body"), defaultdict[str, list[str]](list)
    ids = [
        f"c{number}-sense{entry.sense}" if entry.sense else f"c{number}"
        for number, entry in enumerate(entries, 1)
    ]
    for entry, own_id in zip(entries, ids, strict=True):
        ids_by_headword[entry.headword].append(own_id)
    for entry, own_id in zip(
        monitor.track(entries, f"Writing {path.name}", "entries"), ids, strict=True
    ):
        _fill_concept(_add(body, "termEntry", id=own_id), entry, language, ids_by_headword)
    # With no DOCTYPE, since tools that find one look for its DTD beside the file.
    with replacing_file(path) as file:
        file.write(etree.tostring(root, encoding="UTF-8", xml_declaration=True, pretty_print=True))


def _fill_concept(
    concept: Element, entry: GlossaryEntry, language: str, ids: Mapping[str, Sequence[str]]
) -> None:
    if entry.note:
        _add(concept, "note", entry.note)
    unlisted = []
    for name in entry.related:
        if target := next((other for other in ids.get(name, ()) if other != concept.get("id")), ""):
            _add(concept, "ref", name, type="crossReference", target=target)
        else:
            unlisted.append(name)
    section = _add(concept, "langSet", **{_LANG: language})
    _describe(section, "definition", entry.definition, entry.definition_source)
    if unlisted:
        _add(section, "note", _SEE_ALSO + join_names(unlisted))

    def add_term(text: str, term_type: str, status: str = "admitted") -> Element:
        _add(group := _add(section, "tig"), "term", text)
        if entry.kind == TermKind.NAME:
            _add(group, "termNote", "properNoun", type="partOfSpeech")
        _add(group, "termNote", term_type, type="termType")
        _add(group, "termNote", f"{status}Term-admn-sts", type="administrativeStatus")
        return group

    own_type = "abbreviation" if entry.kind == TermKind.ABBREVIATION else "fullForm"
    head = add_term(entry.headword, own_type, "preferred")
    _describe(head, "context", entry.example, entry.example_source)
    if entry.abbreviation:
        add_term(entry.abbreviation, "abbreviation")
    for name in entry.other_names:  # TBX-Basic has no type for them: all its terms are synonyms.
        add_term(name, "fullForm")
    for variant in entry.variants:
        add_term(variant, "variant")


def _describe(parent: Element, category: str, text: str, source: str) -> None:
    if text and source:
        _add(group := _add(parent, "descripGrp"), "descrip", text, type=category)
        _add(group, "admin", source, type="source")
    elif text:
        _add(parent, "descrip", text, type=category)


def _add(parent: Element, tag: str, text: str | None = None, /, **attributes: str) -> Element:
    element = etree.SubElement(parent, tag, attributes)
    element.text = text
    return element


class _ReadConcept(NamedTuple):
    id: str
    entry: GlossaryEntry
    references: list[tuple[str, str]]
    """The target and the text of each."""


def read_tbx(file: InputFile) -> list[GlossaryEntry]:
    """In the language of the options, or else the file's own, or else that of its first term."""
    asked, wanted = _primary(file.options.language), ""
    found: dict[str, list[_ReadConcept]] = {}
    with reporting_damage(file.path, "TBX file"):
        for concept in file.xml_records(_CONCEPTS):
            own = _primary(concept.getroottree().getroot().get(_LANG))
            wanted, sections = asked or own, defaultdict[str, list[Element]](list)
            for section in concept.iterchildren(*_LANGUAGES):
                sections[_primary(section.get(_LANG) or section.get("lang")) or own].append(section)
            for language, same in sections.items():
                concepts = found.setdefault(language, [])
                if language in (wanted, next(iter(found))):
                    concepts += _read_concept(concept, same)
    if asked and asked not in found and any(found):
        problem = f"it has no terms in the language “{asked}”, only in {', '.join(found)}."
        raise ChoiceError(file.path, problem, "language", list(found))
    concepts = found.get(wanted) or next(iter(found.values()), [])
    headwords = {concept.id: concept.entry.headword for concept in concepts if concept.id}
    return [
        replace(entry, related=(*(headwords.get(*pair) for pair in references), *entry.related))
        for _, entry, references in concepts
    ]


class _Designation(NamedTuple):
    text: str
    type: str
    status: str
    group: Element


def _read_concept(concept: Element, sections: Sequence[Element]) -> Iterator[_ReadConcept]:
    """Its entry, if it has a term. `sections` are of one language, such as en-GB and en-US."""
    groups = (group for section in sections for group in section.iterchildren(*_TERMS))
    terms = [term for term in map(_designation, groups) if term.text]
    if not (terms := [term for term in terms if not term.status.startswith(_UNWANTED)] or terms):
        return
    head = min(terms, key=lambda t: (not t.status.startswith("preferred"), t.type in _SHORT_TYPES))
    others = [term for term in terms if term is not head]
    short = next((term for term in others if term.type in _SHORT_TYPES), None)
    scopes = [head.group, *sections, concept, *(term.group for term in others)]
    kind = TermKind.ABBREVIATION if head.type in _SHORT_TYPES else plain_kind(head.text)
    if _value(head.group, "partOfSpeech") == "propernoun":
        kind = TermKind.NAME
    notes, unlisted = list[str](), list[str]()
    for scope in scopes:
        for note in map(_text, _items(scope, "note")):
            if scope in sections and note.startswith(_SEE_ALSO):
                unlisted += split_names(note.removeprefix(_SEE_ALSO))
            else:
                notes.append(note)
    definition, definition_source = _description(scopes, "definition")
    example, example_source = _description(scopes, "context")
    sense = _SENSE_IN_ID.fullmatch(own_id := concept.get("id", ""))
    entry = GlossaryEntry(
        headword=head.text,
        sense=int(sense[1]) if sense else 0,
        kind=kind,
        variants=tuple(term.text for term in others if term.type == "variant"),
        abbreviation=short.text if short else "",
        other_names=tuple(t.text for t in others if t.type != "variant" and t is not short),
        definition=definition,
        definition_source=definition_source,
        example=example,
        example_source=example_source,
        related=tuple(unlisted),
        note="\n".join(notes),
    )
    categories = "crossReference", "relatedConcept", "relatedTerm"
    references = (item for scope in scopes for item in _items(scope, *categories))
    yield _ReadConcept(
        own_id, entry, [(item.get("target", ""), _text(item)) for item in references]
    )


def _designation(group: Element) -> _Designation:
    text = next(map(_text, group.iter("{*}term")), "")
    status = _value(group, "administrativeStatus", "normativeAuthorization", "termStatus")
    return _Designation(text, _value(group, "termType"), status, group)


def _description(scopes: Sequence[Element], category: str) -> tuple[str, str]:
    """The first of this category, with its source."""
    for item in (item for scope in scopes for item in _items(scope, category)):
        group = item.getparent()
        is_grouped = group is not None and _name(group) == "descripGrp"
        if text := _text(item):
            sources = _items(group, "source") if group is not None and is_grouped else ()
            return text, next(map(_text, sources), "")
    return "", ""


def _value(scope: Element, *categories: str) -> str:
    return next(map(_text, _items(scope, *categories)), "").lower()


def _items(scope: Element, *categories: str) -> Iterator[Element]:
    """Those of this level. A category is an element's type, or in the other style its name."""
    wanted = {category.lower() for category in categories}
    for child in scope.iterchildren("{*}*"):
        if _name(child).endswith("Grp"):
            yield from _items(child, *categories)
        elif (child.get("type") or _name(child)).lower() in wanted:
            yield child


def _name(element: Element) -> str:
    return etree.QName(element).localname


def _text(element: Element) -> str:
    """Without comments and the file's indentation. An entity stays as it is written."""
    etree.strip_elements(element, etree.Comment, etree.PI, with_tail=False)
    return _INDENTED_LINE.sub(" ", "".join(map(str, element.itertext()))).strip()


def _primary(code: str | None) -> str:
    return re.split("[-_]", (code or "").strip().lower())[0]
