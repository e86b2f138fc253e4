import gzip
import lzma
from base64 import b64encode

import numpy as np
import pytest
from scipy.stats import spearmanr

import rarevec
from pack_build import coding
from pack_build.dictionaries import Translation, Word, read_translations
from pack_build.graph import TranslationGraph
from rarevec.errors import FileError
from rarevec.model.packed import WordTable, save_pack, unpack_starter
from rarevec.vectors.arrays import unit

OPEN = "Licensed under the Creative Commons Attribution-ShareAlike 3.0 Unported\n  license"


def write_dictd(folder, name, about, entries):
    """As RFC 2229's server stores it: the index has each entry's start and size in base 64."""
    text, index = b"", []
    for key, entry in [
        ("00databaseinfo", about),
        *((entry.split()[0], entry) for entry in entries),
    ]:
        numbers = len(text), len(entry.encode()) + 1
        digits = (b64encode(number.to_bytes(3)).decode().lstrip("A") or "A" for number in numbers)
        index.append("\t".join([key, *digits]))
        text += f"{entry}\n".encode()
    (folder / f"freedict-{name}.dict.dz").write_bytes(gzip.compress(text))
    (folder / f"freedict-{name}.index").write_text("\n".join(index), "utf-8")


def test_only_openly_licensed_translations_are_read(tmp_path, monitor):
    wikdict = [
        "Schloss /ʃlɔs/ <n, neut>\n1. château 2.\nein Sitz\n2. serrure, cadenas\nein Riegel",
        "rasch <adj>\nrapide\n1. in kurzer Zeit",
    ]
    jmdict = [
        "図書館 /toshokan/, としょかん /toshokan/\n(n (common))\n[arch] library (public), to lend"
    ]
    write_dictd(tmp_path, "deu-fra", f"WikDict\n{OPEN}", wikdict)
    write_dictd(tmp_path, "jpn-eng", OPEN, jmdict)
    write_dictd(tmp_path, "deu-eng", "GNU General Public License", ["Ufer\nbank"])
    write_dictd(tmp_path, "deu-nld", f"GNU General Public License, or\n{OPEN}", ["Ufer\noever"])
    (tmp_path / "senses-es.tsv.xz").write_bytes(lzma.compress(b"nutria\tn\totter|coypu\twordnet\n"))
    found = [
        (*source, [target.text for target in targets], targets[0].language, part)
        for source, targets, part, _ in read_translations(tmp_path, tmp_path, monitor)
    ]
    assert found == [
        ("es", "nutria", ["otter", "coypu"], "en", "n"),
        ("de", "Schloss", ["château"], "fr", "n"),
        ("de", "Schloss", ["serrure", "cadenas"], "fr", "n"),
        ("de", "rasch", ["rapide"], "fr", "a"),
        ("jpn", "図書館", ["library", "lend"], "en", ""),
        ("zh", "图书馆", ["図書館"], "jpn", ""),
    ]


def test_the_meaning_on_which_a_words_translations_agree_has_most_support():
    links = {
        "de Ufer": ["fr rive", "fin ranta", "pol brzeg"],
        "fr rive": ["en shore", "en bank"],
        "fin ranta": ["en shore", "en beach"],
        "pol brzeg": ["en edge", "en shore"],
        "fr banque": ["en bank", "en lender"],
    }
    graph = TranslationGraph(
        Translation(Word(*source.split()), [Word(*text.split()) for text in targets], "n", 1.0)
        for source, targets in links.items()
    )
    support, unlisted = graph.meanings("de", ["ufer", "deich"]).toarray()
    assert graph.english[support.argmax()] == "shore"
    assert {graph.english[at] for at in np.flatnonzero(support)} == {
        "shore",
        "bank",
        "beach",
        "edge",
    }
    assert not unlisted.any()


@pytest.fixture(scope="module")
def packed(tmp_path_factory):
    """A pack of 600 made-up words near English ones, of which every third is a form."""

    def nearest(queries, rows, count):
        return (queries @ rows.T).argmax(axis=1)[:, None], None

    english, random = rarevec.load_starter(), np.random.default_rng(0)
    vectors = english.matrix[random.integers(30_000, size=(600, 2))].sum(axis=1)
    vectors = unit(vectors + random.normal(0, 0.03, vectors.shape).astype(np.float32))
    rows = np.arange(600, dtype=np.int32)
    lemmas = np.where(rows % 3 == 2, rows - 1, rows)
    classes = random.integers(256, size=(600, 5), dtype=np.uint8)
    table = WordTable(
        tuple(f"Wört{row}" for row in rows), 900 - rows, lemmas, classes, classes[:, 0]
    )
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(coding, "nearest", nearest)
        codes = coding.find_codes(vectors, lemmas == rows, rarevec.Monitor())
    path = tmp_path_factory.mktemp("pack") / "xx.npz"
    save_pack(path, table, codes, english.fit)
    return path, table, vectors


def test_a_pack_gives_back_its_words_and_nearly_their_vectors(packed):
    (path, table, vectors), english = packed, rarevec.load_starter()
    loaded = WordTable.load(path)
    for name, stored in vars(table).items():
        assert np.array_equal(getattr(loaded, name), stored), name
    assert (loaded.lemma("wört5"), loaded.lemma("wört4"), loaded.lemma("x")) == (
        "Wört4",
        "Wört4",
        None,
    )
    model = unpack_starter(path, "xx", loaded, english)
    with np.load(path) as saved:
        axis, steps = saved["commonness"], saved["inflections"]
    given = vectors[table.lemmas] + steps[table.classes.argmax(axis=1)] * table.is_form[:, None]
    off_axis = (unit(rows - np.outer(rows @ axis, axis)) for rows in (model.matrix, given))
    assert np.vecdot(*off_axis).min() > 0.95
    assert spearmanr(model.matrix @ axis, table.counts).statistic > 0.9
    assert spearmanr(english.matrix @ axis, english.counts).statistic > 0.3
    assert model.fit.fingerprint == english.fit.fingerprint


def test_a_pack_is_refused_beside_another_english_starter(packed):
    path, table, _ = packed
    with pytest.raises(FileError, match="another English starter"):
        unpack_starter(path, "xx", table, rarevec.load_starter().subset(range(50)))
