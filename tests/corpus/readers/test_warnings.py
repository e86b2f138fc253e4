"""Text that can be read, but not as the user would expect."""

import pytest

from rarevec import read_corpus
from tests.saved_files import read_documents as read

RECORDS = {
    "tags": "RT Journal Article\nT1 Herons\nAB The heron waits.\n\n",
    "keys": "Title: Herons\nAuthor: Someone\nSummary: The heron waits.\n\n",
    "yaml": "- id: 1\n  year: 2019\n  words: The heron waits.\n",
    "long-labels": "Title\n  Herons\nAuthors\n  Someone\nAbstract\n  The heron waits.\n\n",
    "parts-of-speech": "The/DT heron/NN waits/VBZ ./.\n",
    "tabs": "12\tgood\tThe heron waits.\n",
    "commas": "12,good,The heron waits.\n",
    "log": "[12/01/2019, 09:15] The heron waits.\n",
    "objects": "{'id': 1, 'words': 'The heron waits.'}\n",
    "elements": "<seg id='1'>The heron waits.</seg>\n",
    "entities": "Herons NNS B-NP O\nwait VBP B-VP O\n. . O O\n\n",
}
PROSE = [
    "The heron waits, flies, and lands; it is 10,000,000 years old.\n",
    "Note: the heron waits.\nThen it flies.\nDNA tells why.\nI saw it at 10:30.\nA day passed.\n",
    "\tThe heron waits.\n",
    "Interviewer: What waits?\nGuest: The heron does.\n",
    "THE HERON WAITS.\nIT FLIES.\nWE SAW IT.\n",
    "the heron , the otter , the reed\n",
]


@pytest.mark.parametrize("name", RECORDS)
def test_records_that_are_read_as_prose(write, monitor, name):
    assert len(read(write("a.txt", RECORDS[name] * 4), monitor)) == 1
    (warning,) = monitor.texts
    assert "it looks like records" in warning


def test_a_file_among_others_that_gives_no_text(write, monitor):
    assert read([write("a", "WEBVTT\n"), write("b", "Reeds")], monitor) == [("", "Reeds")]
    assert "read as WebVTT, and gave no text" in monitor.texts[0]


@pytest.mark.parametrize("text", PROSE)
def test_prose_gets_no_warning(write, monitor, text):
    read(write("a.txt", text * 6), monitor)
    assert not monitor.texts


@pytest.mark.parametrize(
    "words",
    ["日本 の 湿地 に は 青鷺 が 多数 生息 する 。", "นก กระสา ยืน รอ ปลา อยู่ ริม แม่น้ำ ทุก วัน"],
)
@pytest.mark.parametrize("layout", ["{}\n", '{{"text": "{}"}}\n'])
def test_text_that_is_not_segmented(write, monitor, words, layout):
    read_corpus(write("a", layout.format(words)), monitor=monitor)
    assert not monitor.texts
    read_corpus(write("b", layout.format(words.replace(" ", ""))), monitor=monitor)
    (warning,) = monitor.texts
    assert "no spaces between its words" in warning
