import pytest

from rarevec.text.language import get_language
from rarevec.text.sentences import sentence_span


@pytest.mark.parametrize(
    ("language", "marked"),
    [
        ("en", "It rains. [The otter swims.] It dives."),
        ("en", "Look! [Dr. Ames saw the otter in Fig. Two, e.g. at 3.5 m.] So did we."),
        ("en", "[J. R. Ames said “that is an otter.”] We agreed."),
        ("en", "A title\n- [an otter in a list]\nMore"),
        ("en", "Rules\n(2) [The otter is protected.] (It is rare.)"),
        ("en", "It rains.[The otter swims.]Then it dives."),
        ("en", "[The otter is in river.txt or at 40 °C.] It sleeps."),
        ("de", "Es regnet. [Am 3. Mai gilt Abs. 2 bzw. Nr. 4 für den otter.] § 5 bleibt."),
        ("fr", "Il pleut. [Mme. Roux dit « voilà un otter. »] Elle rit."),
        ("es", "Llueve. [¿Vio el Sr. Ruiz un otter?] ¡Claro!"),
        ("it", "Piove. [Il dott. Neri vede un otter.] È raro."),
        ("pt", "Chove. [A Dra. Lima viu um otter.] É raro."),
        ("nl", "Het regent. [Zie bijv. Texel voor de otter.] Hij zwemt."),
        ("zh", "下雨了。[他说“这是otter。”]我们走了！"),
    ],
)
def test_the_sentence_around_a_word(language, marked):
    text = marked.replace("[", "").replace("]", "")
    at = text.index("otter")
    start, stop = sentence_span(text, at, at + len("otter"), get_language(language))
    assert text[start:stop] == marked[marked.index("[") + 1 : marked.index("]")]


def test_a_text_without_an_end_gives_a_bounded_span():
    text = "reed " * 10_000
    start, stop = sentence_span(text, 25_000, 25_004, get_language("en"))
    assert start < 25_000 < stop <= start + 2100
