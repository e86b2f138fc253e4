import pytest

from rarevec import SettingError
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
        ("❤\ufe0flove 👩\u200d💻", "love"),
        ("हिन्दी Maße", "हिन्दी maße"),
    ],
)
def test_tokens(text, tokens):
    assert tokenize(text) == tokens.split()


def test_parts():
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
