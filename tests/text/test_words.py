import random

import numpy as np
import pytest

from rarevec import (
    InferenceSettings,
    Inferrer,
    Monitor,
    ReadOptions,
    SettingError,
    Vectors,
    build_index,
    load_starter,
    missing_words,
    read_corpus,
)
from rarevec.corpus.encoded import read_marks, written_text
from rarevec.inference.fused.relatives import learn_rules
from rarevec.model.space import Space
from rarevec.retrieval.tokens import TokenSet, splitter_for
from rarevec.text.language import get_language
from rarevec.text.words import parts, split_sentences, tokenize


@pytest.mark.parametrize(
    ("text", "tokens"),
    [
        ("IL-6, COVID-19 and AT&T.", "il-6 covid-19 and at&t"),
        ("Don’t say 'no' -- ever", "don't say no ever"),
        ("C++ or C#; 1+ a+b", "c++ or c# 1 a b"),
        ("3.14, 10,000 in the U.S.A. today.Next", "3.14 10,000 in the u.s.a today next"),
        ("Cafe\u0301 CAFÉ co\u00adop", "café café coop"),
        ("<unk> <b> new_york", "<unk> b new_york"),
        ("❤\ufe0flove 👩\u200d💻", "❤ love 👩\u200d💻"),
        ("so🦦🦦 👍🏽 🇫🇷🇩🇪 ©2020 a™ ↔", "so 🦦 🦦 👍 🇫🇷 🇩🇪 2020 a"),
        ("The body’s, 'James's', C++'s dogs' bull's-eye", "the body james c++ dogs bull's-eye"),
        ("see https://t.co/Ab3?x=1&y=2#z, (www.a.org) or bit.ly/3x.", "see or"),
        ("mail A.B+c@mail.example.org, @otter or x@y", "mail otter or x y"),
        ("and/or node.js/deno 见http://a.cn/b的页面", "and or node.js deno 见 的页面"),
        ("CO₂ and H₂O² İstanbul", "co2 and h2o istanbul"),
        ("كِتَاب كتـــاب آمَن שָׁלוֹם", "كتاب كتاب آمن שלום"),
        ("हिन्दी Maße", "हिन्दी maße"),
    ],
)
def test_tokens(text, tokens):
    assert tokenize(text) == tokens.split()


@pytest.mark.parametrize(
    ("text", "tokens"),
    [
        (
            "Three.js, d3.js's and VB.NET-based Socket.IO",
            "three.js d3.js and vb.net-based socket.io",
        ),
        ("Plotly.jl/Discord.py, ADO.NET/Java", "plotly.jl discord.py ado.net java"),
        ("ended.Then in Rome.The cells.MRI Yes.it", "ended then in rome the cells mri yes it"),
        ("os.path a.b.txt Dr.who 2 mol.kg-1 Ph.D.", "os path a.b txt dr who 2 mol kg-1 ph d"),
        ("CI/CD, A/B, HTTP/2, 'I/O-bound' I/Os", "ci/cd a/b http/2 i/o-bound i/os"),
        ("he/she AND/OR READ/WRITE C/C++", "he she and or read write c c++"),
        ("/USR/BIN A/B/C 3/4 12/05/2020 MAY/2020", "usr bin a b c 3 4 12 05 2020 may 2020"),
        ("mg/dL km/h IU/L MG/KG IL-A/IL-B ESO/Y. Ito", "mg dl km h iu l mg kg il-a il-b eso y ito"),
        ("Www.Example.COM/A/B Ann@Example.Org HTTP://A.IO/I/O", ""),
        ("dose–response, I–V, IL–6, 5–year", "dose-response i-v il-6 5-year"),
        (
            "10–12, 1990s–2000s, 1990–present, May–3 June",
            "10 12 1990s 2000s 1990 present may 3 june",
        ),
        ("it sank–and rose – slowly—upwards", "it sank and rose slowly upwards"),
        ("5 \u00b5m, 5\u00a0\u03bcm, o\u2060k", "5 \u03bcm 5 \u03bcm ok"),
    ],
)
def test_what_a_point_a_slash_and_a_dash_join(text, tokens):
    assert get_language("en").tokenize(text) == tokens.split()


def test_a_word_of_a_base_is_found_with_either_mu_and_either_dash():
    base = Vectors(["\u00b5s", "\u03bcm", "a–b", "c-d"], np.eye(4))
    assert list(map(base.find_folded, tokenize("\u03bcs \u00b5m a-b c–d"))) == [0, 1, 2, 3]


def test_an_exported_tokenizer_has_the_same_names_and_compounds():
    text = "CI/CD, Three.js, dose–response, 5\u00a0\u00b5m"
    exported = TokenSet(splitter_for("en"), (), words := tokenize(text))
    found = [exported.tokens[number] for number in exported.tokenizer.encode(text).ids]
    assert found == [word.replace("-", " ") for word in words]


def test_other_spaces_part_the_capitals_of_words(write):
    spaced = "The Otter swims. A heron waits, and WHO counts"
    texts = spaced, *(spaced.replace(" ", space) for space in "\u00a0\u2009\u202f\u3000")
    corpora = [read_corpus(write(f"{at}.txt", text)) for at, text in enumerate(texts)]
    assert len({read_marks(corpus, 0, corpus.length).tobytes() for corpus in corpora}) == 1


def test_parts():
    assert parts("TCP/IP in Three.js, dose–response 3.5") == parts(
        "tcp ip in three js dose response 3.5"
    )
    assert parts("New_York-based IL-6") == ["new", "york", "based", "il", "6"]


def test_sentences_do_not_end_at_initials():
    assert split_sentences("J. Doe came, e.g. late. Why?\nSo。好") == [
        "J. Doe came, e.g. late.",
        "Why?",
        "So。",
        "好",
    ]


def test_chinese_is_segmented():
    assert get_language("zh-CN").tokenize("我们喜欢Python") == ["我们", "喜欢", "python"]


def test_a_language_is_named_by_its_code():
    with pytest.raises(SettingError, match="not a language code"):
        get_language("english")


@pytest.mark.parametrize(
    ("language", "text", "tokens"),
    [
        ("fr", "L’aube qu'il voit aujourd'hui", "l aube qu il voit aujourd'hui"),
        ("it", "Dell'acqua e un'idea", "dell acqua e un idea"),
        ("en", "L'Oréal o'clock", "l'oréal o'clock"),
        ("tr", "İLAÇ Işık I\u0307z", "ilaç ışık iz"),
        ("de", "Leucht\u00ad\nturm Wär\u00ad \r\n ter Ost-\nund", "leuchtturm wärter ost und"),
    ],
)
def test_rules_of_a_language_hold_in_text_corpus_and_index(language, text, tokens, write):
    path, options = write("a.txt", text), ReadOptions(language=language)
    assert get_language(language).tokenize(text) == tokens.split()
    assert list(read_corpus(path, options=options).words) == tokens.split()
    index = build_index(path, options=options)
    assert all(index.search(token, 1) for token in tokens.split())


def test_a_corpus_is_split_as_text_is_whatever_stands_around_an_address(write):
    pieces = [*"ab1 .,:/@'s-#?()<>;_\n", "http://", "www.", ".com", "'s", "🦦", "₂", "x@y.org"]
    pieces += [*"AB–/", "I/O", "Ab", ".js", ".NET", "WWW."]
    rng = random.Random(0)
    text = " ".join("".join(rng.choices(pieces, k=8)) for _ in range(3000))
    corpus = read_corpus(write("a.txt", text))
    ids = corpus.read_ids(0, corpus.length)
    text = "".join(written_text(corpus).blocks("", Monitor()))  # Without its marks of italics.
    assert [corpus.words[each] for each in ids if each >= 0] == get_language("en").tokenize(text)


def test_a_possessive_is_evidence_for_its_word_and_is_not_missing(write):
    path = write("a.txt", "Doctors praised zorbex’s effect on the body's fever. So cute 🦦.")
    base = load_starter()
    assert {each.word for each in missing_words(read_corpus(path), base)} == {"zorbex", "🦦"}
    found = Inferrer(base, path).infer_all(["zorbex", "🦦"])
    assert [each.status for each in found] == ["inferred", "inferred"]


def test_a_turkish_capital_finds_its_word_in_the_base():
    base = Vectors(["ışık", "ilaç"], [[1, 0], [0, 1]])
    found = Inferrer(base, settings=InferenceSettings(language="tr")).infer_all(["Işık", "İLAÇ"])
    assert [(each.status, *each.vector) for each in found] == [("known", 1, 0), ("known", 0, 1)]


@pytest.mark.parametrize(("letters", "suffix"), [("ابتجدرسم", "ون"), ("कखगजतदनम", "ों")])
def test_scripts_without_case_learn_affix_rules(letters, suffix):
    rng = np.random.default_rng(0)
    stems = sorted({"".join(rng.choice(list(letters), 6)) for _ in range(40)})
    matrix = np.tile(rng.normal(size=(len(stems), 20)), (2, 1))
    space = Space(Vectors([*stems, *(stem + suffix for stem in stems)], matrix), Monitor())
    assert learn_rules(space, Monitor())[f"-{suffix}"]["-"] > 0.8


def test_ascii_text_has_the_tokens_that_it_would_have_beside_other_letters():
    chance = random.Random(0)
    pieces = [
        *"ab1_ -'&.,+#<>/:@",
        "'s",
        "<unk>",
        "</s>",
        "x.com/",
        "x.co.uk/",
        "http://",
        "c++",
        "A/B",
        ".js",
    ]
    for _ in range(5000):
        text = "".join(chance.choices(pieces, k=chance.randint(1, 9)))
        assert [*tokenize(text), "é", "é"] == tokenize(f"{text} é @ é"), text
