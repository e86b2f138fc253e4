"""A glossary's files, as RareVec, LibreOffice, openpyxl and translate-toolkit read them."""

import csv
import io
import os
import random
import shutil
import subprocess
from dataclasses import replace

import openpyxl
import pytest
from lxml import etree
from translate.storage.tbx import tbxfile

from rarevec import (
    ChoiceError,
    Decision,
    FileError,
    GlossaryEntry,
    Monitor,
    Novelty,
    ReadOptions,
    TermKind,
    read_glossary,
    write_glossary,
)

AWKWARD = [
    *("=SUM(A1:A2)", "+1", "-ase", "@home", "1E5", "MARCH1", "007", "TRUE", "1/2", "{=A1}"),
    *("https://example.org/a?b=1&c=2", "<r>x</r>", "_x0041_", "a;b", "a, b", '"so"', "it's", "|"),
    *("]]>", "&amp;", "Ärger", "盐沼", "🦦", "Term", "Total", "See also: x", "sep=;", "#", "a,"),
]
MARSH = GlossaryEntry(
    headword="salt marsh",
    kind=TermKind.PHRASE,
    uses=1204,
    variants=("salt marshes", "saltmarsh"),
    abbreviation="SM",
    other_names=("tidal marsh",),
    definition="A salt marsh is land that tides flood; it is grassy.",
    definition_source="Coasts, coasts.pdf, page 3",
    example="Geese graze the salt marsh.",
    example_source="Birds, birds.pdf, page 9",
    related=("bank", "mudflat"),
    note="Für Jörg prüfen.\nAsk again in May.",
    novelty=Novelty.NEW,
)
ENTRIES = [
    MARSH,
    GlossaryEntry(headword="bank", sense=2, uses=5, definition="A shoal."),
    GlossaryEntry(headword="bank", sense=1, uses=9, definition="A river's edge."),
    GlossaryEntry(headword="Wadden Sea", kind=TermKind.NAME, uses=3),
    GlossaryEntry(headword="MHW", kind=TermKind.ABBREVIATION, other_names=("mean high water",)),
    GlossaryEntry(headword="étier", definition="A channel.", novelty=Novelty.GONE),
]


def in_order(entries):
    return sorted(entries, key=lambda entry: (entry.headword, entry.sense))


def cells(path):
    return {sheet.title: list(sheet.values) for sheet in openpyxl.load_workbook(path)}


def pairs(path, **options):
    found = read_glossary(path, options=ReadOptions(**options))
    return [(entry.headword, entry.definition) for entry in found]


def random_entries(seed):
    chance = random.Random(seed)

    def text(between=" "):
        return between.join(chance.choices(AWKWARD, k=chance.randint(1, 3)))

    def names():
        return tuple(text() for _ in range(chance.randint(0, 2)))

    entries = []
    for headword in sorted({text() for _ in range(chance.randint(1, 12))}):
        plain = TermKind.PHRASE if " " in headword else TermKind.WORD
        kind = chance.choice([plain, TermKind.NAME, TermKind.ABBREVIATION])
        for sense in chance.choice([[0], [0], [2, 1]]):
            fields = {
                "uses": chance.randrange(10**6),
                "variants": names(),
                "abbreviation": f"{text()}.",
                "other_names": names(),
                "related": names(),
                "note": text("\n"),
                "decision": Decision.ACCEPTED,
                "novelty": chance.choice(list(Novelty)),
            }
            fields = {name: value for name, value in fields.items() if chance.random() < 0.6}
            for quoted in chance.sample(["definition", "example"], chance.randint(0, 2)):
                fields |= {quoted: text("\n"), f"{quoted}_source": chance.choice(["", text()])}
            entries.append(GlossaryEntry(headword=headword, sense=sense, kind=kind, **fields))
    return entries


@pytest.mark.parametrize(
    ("suffix", "lost"),
    [
        ("csv", {}),
        ("xlsx", {"decision": Decision.UNDECIDED}),
        ("tbx", {"decision": Decision.UNDECIDED, "uses": 0, "novelty": None}),
    ],
)
def test_what_is_written_reads_back(tmp_path, suffix, lost):
    def comparable(entries):
        return in_order(replace(entry, related=tuple(sorted(entry.related))) for entry in entries)

    for seed in range(40):
        write_glossary(entries := random_entries(seed), path := tmp_path / f"g.{suffix}")
        expected = [replace(entry, **lost) for entry in entries]
        assert comparable(read_glossary(path)) == comparable(expected), seed


@pytest.mark.parametrize("suffix", ["csv", "xlsx", "tbx"])
def test_rejected_entries_and_unwritable_characters_are_not_written(tmp_path, suffix):
    entries = [
        GlossaryEntry(headword="a\x00b\ud800", note="c\x1b\r\nd\x0ce", related=("junk",)),
        GlossaryEntry(headword="junk", decision=Decision.REJECTED),
    ]
    write_glossary(entries, path := tmp_path / f"g.{suffix}", title="\x01\udfff")
    assert read_glossary(path) == [GlossaryEntry(headword="a�b�", note="c�\nd\ne")]


def test_the_workbook_is_laid_out_for_a_reader(tmp_path):
    write_glossary(ENTRIES, path := tmp_path / "g.xlsx", title="Coasts")
    found = cells(path)
    assert list(found) == ["Terms", "Names", "Abbreviations", "About"]
    assert [row[:2] for row in found["Terms"][1:]] == [
        *(("bank", 1), ("bank", 2), ("étier", None), ("MHW", None), ("salt marsh", None))
    ]
    assert found["Names"] == [("Name", "Uses", "Note"), ("Wadden Sea", 3, None)]
    shorts = [row[:2] for row in found["Abbreviations"][1:]]
    assert shorts == [("MHW", "mean high water"), ("SM", "salt marsh")]
    about = dict(found["About"])
    assert (about["Title"], about["Terms"], about["Gone"]) == ("Coasts", 5, 1)
    sheet = openpyxl.load_workbook(path)["Terms"]
    assert (sheet.freeze_panes, sheet.auto_filter.ref) == ("B2", "A1:M6")
    assert (sheet["A1"].font.b, sheet["D2"].alignment.wrap_text) == (True, True)
    write_glossary([MARSH, GlossaryEntry(headword="ebb", definition="The tide falls. " * 40)], path)
    sheet = openpyxl.load_workbook(path)["Terms"]
    assert sheet.row_dimensions[2].height / 15 > 640 / sheet.column_dimensions["C"].width


@pytest.mark.parametrize(
    ("language", "words"),
    [
        ("de", "Apfel Ärger arm Arm Maße Mast Öl Typ9 Typ10 Zoo"),
        ("fr", "cote côte Éther œuf ogre"),
        ("es", "nube ñandú oso"),
        ("zh", "DNA 白矮星 恒星 行星 宇宙"),
    ],
)
def test_terms_are_in_the_order_of_a_dictionary(tmp_path, language, words):
    entries = [GlossaryEntry(headword=word) for word in sorted(words.split(), reverse=True)]
    write_glossary(entries, path := tmp_path / "g.xlsx", language=language)
    assert [row[0] for row in cells(path)["Terms"][1:]] == words.split()


def test_what_a_format_cannot_hold_is_refused_and_the_earlier_file_stays(tmp_path, monkeypatch):
    write_glossary([replace(MARSH, note="x" * 32_767)], path := tmp_path / "g.xlsx")
    with pytest.raises(FileError, match="“Note” of “salt marsh” has over 32,767"):
        write_glossary([replace(MARSH, note="🦦" * 16_384)], path)
    monkeypatch.setattr("rarevec.terms.glossary.workbook._MOST_ROWS", 4)
    with pytest.raises(FileError, match="would have 5 entries"):
        write_glossary(ENTRIES, path)
    with pytest.raises(FileError, match=r"must end in \.xlsx"):
        write_glossary(ENTRIES, tmp_path / "g.xls")
    with pytest.raises(FileError, match="no entry to write"):
        write_glossary([], tmp_path / "g.tbx")
    assert len(read_glossary(path)[0].note) == 32_767


def test_libreoffice_shows_text_as_text_and_what_it_saves_reads_back(tmp_path):
    if not shutil.which("soffice"):
        give_up = pytest.fail if os.environ.get("RAREVEC_REQUIRE_SERVERS") else pytest.skip
        give_up("Debian's libreoffice-calc-nogui is not installed")

    def convert(target):
        profile = f"-env:UserInstallation={(tmp_path / 'profile').as_uri()}"
        command = ["soffice", profile, "--headless", "--convert-to", target, "g.xlsx"]
        subprocess.run(command, cwd=tmp_path, check=True, capture_output=True, timeout=300)

    awkward = [GlossaryEntry(headword=text, definition=text) for text in AWKWARD]
    write_glossary([*awkward, *ENTRIES], tmp_path / "g.xlsx")
    convert("csv:Text - txt - csv (StarCalc):59,34,76")
    with (tmp_path / "g.csv").open(encoding="utf-8", newline="") as file:
        shown = {row["Term"]: row["Definition"] for row in csv.DictReader(file, delimiter=";")}
    assert [shown.get(text) for text in AWKWARD] == AWKWARD
    assert MARSH in read_glossary(tmp_path / "g.csv")
    for suffix in ("ods", "xls"):
        convert(suffix)
        assert read_glossary(tmp_path / f"g.{suffix}") == read_glossary(tmp_path / "g.xlsx")


def test_translate_toolkit_reads_the_tbx(tmp_path):
    write_glossary(ENTRIES, path := tmp_path / "g.tbx", language="en_GB")
    units = tbxfile.parsestring(path.read_bytes()).units
    assert [unit.source for unit in units] == [entry.headword for entry in ENTRIES]
    terms = units[0].get_source_terms()
    assert [term.text for term in terms] == ["salt marsh", "SM", "tidal marsh", *MARSH.variants]
    types = [note.text for term in terms for note in term.notes if note.category == "termType"]
    assert types == ["fullForm", "abbreviation", "fullForm", "variant", "variant"]
    notes = {(note.category, note.text) for note in terms[0].notes}
    assert notes > {("definition", MARSH.definition), ("context", MARSH.example)}
    assert (None, MARSH.note) in notes
    root = etree.parse(path)
    assert root.xpath("//termEntry[@id=//ref/@target]//term/text()") == ["bank"]
    assert set(root.xpath("//@xml:lang")) == {"en-GB"}


@pytest.mark.parametrize(
    ("separator", "encoding"), [(";", "cp1252"), ("\t", "utf-16"), (",", "utf-8")]
)
def test_a_table_that_a_colleague_has_rearranged_reads_alike(tmp_path, separator, encoding):
    write_glossary(ENTRIES, path := tmp_path / "g.csv")
    rows = csv.reader(io.StringIO(path.read_text("utf-8-sig")))
    with path.open("w", encoding=encoding, newline="") as file:
        edited = ([f"checked {at}", *row[::-1]] for at, row in enumerate(rows))
        csv.writer(file, delimiter=separator).writerows([["Our terms, 2024"], [], *edited])
    assert read_glossary(path, monitor=Monitor(on_warning=lambda _: None)) == ENTRIES


def test_edits_to_a_workbook_are_read(tmp_path):
    write_glossary(ENTRIES, path := tmp_path / "g.xlsx")
    book = openpyxl.load_workbook(path)
    book["Terms"].insert_cols(1)
    book["Terms"].append(["x", "bank", None, None, "A slope."])
    book["Abbreviations"].append(["WS", "Wadden Sea"])
    book.create_sheet("To do").append(["Ring Jörg"])
    book.save(path)
    with pytest.warns(match="“To do” has no heading"):
        found = read_glossary(path)
    added = GlossaryEntry(headword="bank", sense=3, definition="A slope.")
    expected = [replace(e, abbreviation="WS") if e.kind == "name" else e for e in ENTRIES]
    assert in_order(found) == in_order([*expected, added])


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("g.csv", 'term,definition\nebb,"{0}"\nsalt marsh,{1}'),
        ("g.csv", 'ebb,"{0}"\nsalt marsh,{1}'),
        ("g.csv", '1;ebb;n;"{0}"\n2;salt marsh;n;"{1}"'),
        ("g.csv", 'Nr.;Erklärung;Begriff\n1;"{0}";ebb\n2;"{1}";salt marsh'),
        ("g.csv", 'English,Meaning:\nebb,"{0}"\nsalt marsh,{1}'),
        ("g.tsv", "术语\t释义\nebb\t{0}\nsalt marsh\t{1}"),
        ("g.tsv", "Glossaire\n\nTERME (en)\tDEFINITION\nebb\t{0}\nsalt marsh\t{1}"),
        ("g.txt", "ebb: {0}\nsalt marsh: {1}"),
        ("g.txt", "- ebb – {0}\n- salt marsh – {1}"),
    ],
)
def test_other_people_s_tables_are_read(tmp_path, name, text):
    definitions = "the tide, as it falls; low water", "wet land; a saltern"
    (path := tmp_path / name).write_text(text.format(*definitions), "utf-8")
    assert pairs(path) == list(zip(["ebb", "salt marsh"], definitions, strict=True))


def test_a_title_a_fence_and_a_total_are_no_entries(tmp_path):
    text = "```csv\nOur terms\nebb,low water,3\ne\u0301tier,a creek,4\nTotal,,7\n```"
    (path := tmp_path / "g.csv").write_text(text.replace("Total,,7\n", ""), "utf-8")
    with pytest.warns(match="above line 3 were taken for a title"):
        assert pairs(path) == [("ebb", "low water"), ("étier", "a creek")]
    path.write_text(text.replace("Our terms", "Term,Meaning,Uses"), "utf-8")
    with pytest.warns(match="a row of totals"):
        assert pairs(path) == [("ebb", "low water"), ("étier", "a creek")]


def test_a_plain_list_is_read_and_other_files_are_refused(tmp_path):
    (path := tmp_path / "g.txt").write_text("word\n2,4-D\nsalt marsh\nword\n")
    assert pairs(path) == [("word", ""), ("2,4-D", ""), ("salt marsh", "")]
    for content, problem in [
        ("%PDF-1.4", "a PDF document, not a glossary"),
        ("term,definition\n", "it has no terms"),
        (" \n", "it has no terms"),
        ("<martif><text><body><termEntry>", "incomplete or damaged"),
    ]:
        path.write_text(content)
        with pytest.raises(FileError, match=problem):
            read_glossary(path)


TBX_2019 = """<tbx type="TBX-Basic" style="dca" xml:lang="en-US" xmlns="urn:iso:std:iso:30042:ed-2">
<text><body><conceptEntry id="a">
  <langSec xml:lang="de"><descrip type="definition">Fallendes Wasser.</descrip>
    <termSec><term>Ebbe</term></termSec></langSec>
  <langSec xml:lang="en">
    <descripGrp><descrip type="definition">The <hi>falling</hi><!-- sic -->
        tide.</descrip><admin type="source">Pilot</admin></descripGrp>
    <termSec><term>reflux</term>
      <termNote type="administrativeStatus">deprecatedTerm-admn-sts</termNote></termSec>
    <termSec><term>ET</term><termNote type="termType">acronym</termNote></termSec>
    <termSec><term>ebb</term></termSec></langSec>
</conceptEntry><conceptEntry id="b"><ref type="crossReference" target="a">ebb</ref>
  <langSec xml:lang="de"><termSec><term>Flut</term></termSec></langSec>
</conceptEntry></body></text></tbx>"""


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16"])
def test_a_multilingual_tbx_is_read_in_one_language(tmp_path, encoding):
    (path := tmp_path / "g.xml").write_text(TBX_2019, encoding)
    assert read_glossary(path) == [
        GlossaryEntry(
            headword="ebb",
            abbreviation="ET",
            definition="The falling tide.",
            definition_source="Pilot",
        )
    ]
    assert read_glossary(path, options=ReadOptions(language="de")) == [
        GlossaryEntry(headword="Ebbe", definition="Fallendes Wasser."),
        GlossaryEntry(headword="Flut", related=("Ebbe",)),
    ]
    with pytest.raises(ChoiceError, match="only in de, en"):
        pairs(path, language="fr")


def test_a_tbx_file_s_entities_are_not_expanded(tmp_path):
    (other := tmp_path / "other.txt").write_text("private")
    (path := tmp_path / "g.tbx").write_text(
        f'<!DOCTYPE martif SYSTEM "absent.dtd" [<!ENTITY e SYSTEM "{other.as_uri()}">]><martif>'
        '<termEntry><langSet xml:lang="en"><ntig><termGrp><term>ebb &e;</term></termGrp></ntig>'
        "</langSet></termEntry></martif>"
    )
    assert pairs(path) == [("ebb &e;", "")]
