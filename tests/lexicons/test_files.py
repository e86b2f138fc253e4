"""MeSH, Cilin and the user's own table of senses."""

import gzip
import io
import random
import zipfile
from collections import Counter

import pytest

from rarevec import FileError, Hit, open_lexicon, open_source

MESH = """<?xml version="1.0"?>
<!DOCTYPE DescriptorRecordSet SYSTEM "absent.dtd">
<DescriptorRecordSet LanguageCode="eng">
<DescriptorRecord>
  <DescriptorName><String>Zorvex</String></DescriptorName>
  <PharmacologicalActionList><PharmacologicalAction><DescriptorReferredTo>
    <DescriptorName><String>Thinners</String></DescriptorName>
  </DescriptorReferredTo></PharmacologicalAction></PharmacologicalActionList>
  <ConceptList>
    <Concept><ScopeNote>A drug that
      thins the blood. </ScopeNote>
      <TermList><Term><String>Zorvex</String></Term></TermList></Concept>
    <Concept><TermList><Term><String>Cold</String></Term></TermList></Concept>
  </ConceptList>
</DescriptorRecord>
<DescriptorRecord>
  <DescriptorName><String>Cold, Common</String></DescriptorName>
  <ConceptList><Concept><ScopeNote>An infection.</ScopeNote><TermList>
    <Term><String>Cold, Common</String></Term>
    <Term><String>Common Cold</String></Term>
    <Term><String>Cold</String></Term>
  </TermList></Concept></ConceptList>
</DescriptorRecord>
</DescriptorRecordSet>
"""
CILIN = "Aa01A01= 医生 大夫 医师\nAb02B01# 大夫 丞相 將軍 宰相\nBp09C03@ 计算机\n"


def zipped(content):
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w") as archive:
        archive.writestr("desc.xml", content)
    return packed.getvalue()


def senses(lexicon, words):
    return {word: lexicon.senses(word) for word in words}


@pytest.mark.parametrize("pack", [bytes, gzip.compress, zipped])
def test_in_mesh_each_concept_is_a_sense_and_a_hit(write, monitor, pack):
    path = write("desc", pack(MESH.encode()))
    expected = {"cold": 2, "common_cold": 1, "Cold, Common": 1, "ZORVEX": 1, "thinners": 0, "": 0}
    assert senses(open_lexicon(path), expected) == expected
    assert open_source(path).search("cold", 5, monitor) == [
        Hit("Cold", "Zorvex. A drug that thins the blood.", "MeSH"),
        Hit("Common Cold, Cold", "An infection.", "MeSH"),
    ]


def test_the_supplement_of_mesh_is_read_too(write, monitor):
    path = write(
        "supp.xml",
        "<SupplementalRecordSet><SupplementalRecord><SupplementalRecordName><String>zx-1</String>"
        "</SupplementalRecordName><Note>a kinase inhibitor</Note><ConceptList><Concept><TermList>"
        "<Term><String>zx-1</String></Term></TermList></Concept></ConceptList>"
        "</SupplementalRecord></SupplementalRecordSet>",
    )
    assert open_source(path).search("ZX 1", 5, monitor)[0].snippet == "a kinase inhibitor"


def test_mesh_never_expands_an_entity(write, monitor):
    secret = write("secret.txt", "classified")
    declared = f'[<!ENTITY x SYSTEM "{secret.as_uri()}">]'
    path = write("desc.xml", MESH.replace('SYSTEM "absent.dtd"', declared).replace("An ", "An &x;"))
    assert open_source(path).search("common cold", 5, monitor)[0].snippet == "An"


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "gb18030", "utf-16"])
def test_in_cilin_each_line_is_a_sense_in_either_script(write, monitor, encoding):
    path = write("cilin.txt", (CILIN.replace("\n", "\r\n") + "\r\n").encode(encoding))
    expected = {"大夫": 2, "醫生": 1, "将军": 1, "计算机": 1, "电脑": 0}
    assert senses(open_lexicon(path, monitor=monitor), expected) == expected
    hits = open_source(path, monitor=monitor).search("醫生", 5, monitor)
    assert hits == [Hit("医生, 大夫, 医师", "", "Cilin")]


@pytest.mark.parametrize("name", ["cilin_extended.txt", "cilin_extended.gb18030.txt"])
def test_the_real_cilin_in_both_encodings(shared, monitor, name):
    folder = shared / "data/lexicon"
    lines = (folder / "cilin_extended.txt").read_text("utf-8").splitlines()
    counts = Counter(word for line in lines for word in set(line.split()[1:]))
    counts = {word: counts[word] for word in sorted(counts)[::10]}
    found = senses(open_lexicon(folder / name, monitor=monitor), counts)
    # A few words differ only in script, and so share their lines.
    assert all(found[word] >= count for word, count in counts.items() if word.isalpha())
    assert sum(found[word] == count for word, count in counts.items()) > 0.995 * len(counts)


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.tsv", "bank\t10\nSalt marsh\t1\n1984\t2\n"),
        ("a.csv", "senses,word\n\uff11\uff10,bank\n1,salt marsh\n2,1984\n"),
        ("a.txt", "bank 10\nsalt marsh 1\n1984 2\n"),
        ("a.txt", "bank,10\nsalt_marsh,1\n1984,2\n"),
        (
            "a.csv",
            "\ufeffMy lexicon;\r\n;\r\nWord;Count\r\nbank;10,0\r\nsalt-marsh;1\r\n1984;2\r\n",
        ),
        (
            "a.csv",
            "id,word,pos,senses,uses\n1,bank,n,8,70\n2,bank,v,2,9\n3,salt marsh,n,1,4\n1984,,,2,\n",
        ),
    ],
)
def test_a_table_gives_the_same_counts_however_it_was_saved(write, name, content):
    expected = {"Bank": 10, "salt marsh": 1, "1984": 2, "word": 0}
    assert senses(open_lexicon(write(name, content)), expected) == expected


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("bank\t10\notter\tmany\n", "line 2: “many” is not a number of senses"),
        ("word\tsenses\nbank\tn/a\notter\t1\n", "line 2: “n/a” is not"),
        ("word\tsenses\n\t10\notter\t1\n", "line 2: Each row needs a word"),
        ("bank\t10\notter\t-1\n", "line 2: “-1” is not"),
        ("bank\t10\notter\t1.5\n", "line 2: “1.5” is not"),
        ("bank\t10\t7\notter\t1\t3\n", "head that of the numbers “senses”"),
        ("Just some text.", "not MeSH, Cilin or a table"),
        ("", "empty"),
        ("<!DOCTYPE html><html>Not found</html>", "HTML"),
        (MESH[:700], "MeSH is damaged or cut short"),
        ("<DescriptorRecordSet></DescriptorRecordSet>", "MeSH has no words"),
        (CILIN + "医生 大夫\n", "line 4: a line of Cilin must begin with a code"),
    ],
)
def test_a_bad_file_is_refused_with_its_cause(write, content, message):
    with pytest.raises(FileError, match=message):
        open_lexicon(write("lexicon.txt", content))


@pytest.mark.parametrize("original", [MESH, CILIN, "word,senses\nbank,10\notter,1\n"])
def test_a_mutated_file_is_read_or_refused_with_a_message(write, monitor, original):
    chance, outcomes = random.Random(2), set()
    for number in range(60):
        content = bytearray(original.encode())
        at = chance.randrange(len(content))
        content[at : at + chance.randrange(9)] = chance.randbytes(chance.randrange(3))
        try:
            lexicon = open_lexicon(write(f"{number}.txt", bytes(content)), monitor=monitor)
            outcomes.add(lexicon.senses("absent"))
        except FileError:
            outcomes.add("refused")
    assert outcomes == {0, "refused"}


def test_without_a_lexicon_every_word_has_one_sense():
    assert open_lexicon("none").senses("xqzt") == 1
