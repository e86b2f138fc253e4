import pytest

from rarevec.search.passages import parse_page, plain_text, text_of


@pytest.mark.parametrize(
    "text",
    [
        "List<T> and vector<int>",
        "if x<y then stop, as when z>3",
        "aged <18 or >65 (p<0.05)",
        "The <div> element",
        "this&nothing, AT&T and ?a=1&copy=2",
        "\u0645\u06cc\u200c\u0631\u0648\u062f",
    ],
)
def test_text_that_only_looks_like_markup_stays(text):
    assert plain_text(text) == text


@pytest.mark.parametrize(
    ("fragment", "text"),
    [
        ("<h4>Aims</h4>CO<sub>2</sub><BR>and<p>more", "Aims CO2 and more"),
        ("a <span class='searchmatch'>cut off", "a cut off"),
        ("a<script>b()</script><!-- c --> &lt;d&gt; &amp; &#233;", "a <d> & é"),
        ("clini\u00adcal\u200e\x00trial&shy;s", "clinical trials"),
    ],
)
def test_markup_and_invisible_signs_go(fragment, text):
    assert plain_text(fragment) == text


@pytest.mark.parametrize("content", [b"", b"<!-- moved -->", b"<!DOCTYPE html>", b"<?xml ?>"])
def test_a_page_with_no_element_is_blank(content):
    assert text_of(parse_page(content)) == ""
