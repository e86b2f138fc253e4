"""What stands around the prose of PDFs, office documents, web pages and books."""

import pytest

from rarevec import Extra, FileError, Monitor, ReadOptions
from rarevec.corpus.files import CorpusFiles
from tests.corpus.readers import samples
from tests.saved_files import docx, odt, pdf, pptx, zipped

PROSE = [
    "Otters hunt along the weir at dusk.",
    "Herons stand in the shallows below it.",
    "Eels leave the river in autumn.",
    "Voles keep to the soft bank.",
    "Swifts feed above the water meadow.",
    "Pike lie under the alders.",
]


def read(path, **options):
    files = CorpusFiles.find(path, ReadOptions(**options))
    return [document for _, document in files.documents("Reading", Monitor())]


def text(path, **options):
    return " ".join("\n".join(document.text for document in read(path, **options)).split())


def drawn(line, y, x=50, size=12):
    return f") Tj /F {size} Tf 1 0 0 1 {x} {y} Tm ({line}"


def saved_as(format, lines):
    match format:
        case "pdf":
            return pdf([line.replace("(", r"\(").replace(")", r"\)") for line in lines])
        case "text":
            return "\r\n\r\n".join(lines)
        case "rtf":
            body = "".join(rf"\u{ord(sign)}?" if sign > "~" else sign for sign in "\n".join(lines))
            return r"{\rtf1 " + body.replace("\n", r"\par ") + "}"
    lines = [line.replace("&", "&amp;") for line in lines]
    match format:
        case "docx":
            return docx("".join(f"<w:p><w:r><w:t>{line}</w:t></w:r></w:p>" for line in lines))
        case "odt":
            return odt("".join(f"<text:p>{line}</text:p>" for line in lines))
    return "".join(f"<p>{line}</p>" for line in lines)


@pytest.mark.parametrize(
    "header",
    [
        lambda page: "River Notes, volume 3",
        lambda page: f"{page + 40} Marlow and Teal" if page % 2 else f"Life at a weir {page + 40}",
        lambda page: f"{PROSE[page].split()[0].upper()} {page + 7}",
    ],
    ids=["same", "alternating", "changing"],
)
def test_running_lines_are_left_out_and_pages_are_places(write, header):
    pages = [
        [drawn(header(at), 745), drawn(line, 700), drawn(PROSE[at - 1], 686), drawn(at + 1, 60)]
        for at, line in enumerate(PROSE)
    ]
    path = write("a.pdf", pdf(*pages))
    assert [(piece.place, piece.text.split("\n")[:-1]) for piece in read(path)] == [
        (f"page {at + 1}", [line, PROSE[at - 1]]) for at, line in enumerate(PROSE)
    ]
    assert header(3) in text(path, keep=[Extra.FURNITURE])


@pytest.mark.parametrize("format", ["pdf", "docx", "html", "rtf", "odt"])
def test_a_refrain_and_the_lines_of_a_play_stay(write, format):
    pages = [["MILLER", line, "WIDOW: Is it so?", "And the wheel goes round."] for line in PROSE]
    lines = [line for page in pages for line in page]
    saved = pdf(*pages) if format == "pdf" else saved_as(format, lines)
    assert text(write(f"a.{format}", saved)) == " ".join(lines)


def test_headings_and_footnotes_at_the_edges_of_pages_stay(write):
    pages = [
        [drawn(f"Chapter {at}", 740, size=20), drawn(line, 700), drawn(f"{at} {line}", 60)]
        if at % 2
        else [drawn(line, 700), drawn("and so on", 686), drawn(f"{at} {line}", 60)]
        for at, line in enumerate(PROSE, 1)
    ]
    assert text(path := write("a.pdf", pdf(*pages))) == text(path, keep=list(Extra))


@pytest.mark.parametrize("x", [20, 560])
@pytest.mark.parametrize("order", ["before", "after", "apart"])
def test_line_numbers(write, x, order):
    words = [
        "12 otters hunt along the",
        "weir at dusk and",
        "leave before",
        "dawn on day 3",
        "or so.",
    ]
    lines = [drawn(line, 700 - 24 * at) for at, line in enumerate(words)]
    numbers = [drawn(98 + at, 700 - 24 * at, x) for at in range(len(words))]
    pairs = zip(*((numbers, lines) if order == "before" else (lines, numbers)), strict=True)
    page = numbers + lines if order == "apart" else [part for pair in pairs for part in pair]
    assert text(write("a.pdf", pdf(page))) == " ".join(words)


def test_a_raised_letter_and_a_negative_exponent_in_a_pdf(write):
    saved = RAISING["pdf"](["Voles", "a,b", " bite at 3 s", "-1", " or so"])
    assert text(write("a.pdf", saved)) == "Voles bite at 3 s-1 or so"


def test_a_table_keeps_its_years(write):
    lines = [*PROSE[:3], *(f"{2001 + at} wet" for at in range(6))]
    assert text(write("a.pdf", pdf(lines))) == " ".join(lines)


def test_a_compound_keeps_its_hyphen_and_a_word_crosses_pages(write):
    first = ["A slow-moving eel in a slow-", "moving and up-to-", "date under-", "tow of the es-"]
    found = read(write("a.pdf", pdf(first, ["tuary at night."])))
    assert [piece.text for piece in found] == [
        "A slow-moving eel in a slow-moving and up-to-date undertow of the estuary ",
        "at night.\n",
    ]


RAISING = {
    "pdf": lambda parts: pdf([") Tj ".join(
        f"/F {8 if at % 2 else 12} Tf {4 * (at % 2)} Ts ({part}" if at else part
        for at, part in enumerate(parts)
    )]),
    "docx": lambda parts: docx("<w:p>" + "".join(
        "<w:r>" + '<w:rPr><w:vertAlign w:val="superscript"/></w:rPr>' * (at % 2)
        + f"<w:t>{part}</w:t></w:r>" for at, part in enumerate(parts)
    ) + "</w:p>"),
    "pptx": lambda parts: pptx("<a:p>" + "".join(
        f'<a:r><a:rPr baseline="{30000 * (at % 2)}"/><a:t>{part}</a:t></a:r>'
        for at, part in enumerate(parts)
    ) + "</a:p>"),
    "odt": lambda parts: odt("<text:p>" + "".join(
        f'<text:span text:style-name="T{at % 2}">{part}</text:span>'
        for at, part in enumerate(parts)
    ) + "</text:p>"),
    "rtf": lambda parts: r"{\rtf1 " + "".join(
        rf"{{\super\fs16 {part}}}" if at % 2 else part for at, part in enumerate(parts)
    ) + "}",
    "html": lambda parts: "".join(
        f"<sup>{part}</sup>" if at % 2 else part for at, part in enumerate(parts)
    ),
}  # fmt: skip


@pytest.mark.parametrize("format", RAISING)
def test_citation_marks_go_and_exponents_stay(write, format):
    typed = (
        "Eels|3,4| need B12|7| in 5 m|2| with 10|6| Ca|2+| and |14|C by the 19|th| day.|8-11| So"
    )
    path = write(f"a.{format}", RAISING[format](typed.split("|")))
    assert text(path) == "Eels need B12 in 5 m2 with 10^6 Ca2+ and 14C by the 19th day. So"
    assert text(path, keep=[Extra.CITATIONS]).startswith("Eels 3,4 need B12 7 in")


ENTRIES = {
    "References": [
        "Marlow, J., & Teal, A. (2004). Eels at a weir. River Studies, 3, 11-19.",
        "Inland Waters Board. (2010). A survey of the mills and sluices in the upper",
        "valley, with advice for their owners. Reed Press.",
    ],
    "7. LITERATURE CITED": [
        "1. Marlow J, Teal A. Eels at a weir. Riv Stud. 2004;3:11-9.",
        "2. de Wit K. Voles. Leiden: Reed; 2010.",
    ],
    "Bibliographie": ["[1] J. Marlow et A. Teal, Les anguilles, vol. 3, 2004."],
    "Literaturverzeichnis": ["Müller, Hans (2004): Aale am Wehr. Berlin: Schilf."],
    "Referências bibliográficas": ["SILVA, João. As enguias. Lisboa: Junco, 2004."],
    "Works Cited": ["Marlow, Jane. Eels at a Weir. Reed Press, 2004."],
    "参考文献": ["[1] 王明, 李华. 鳗鱼的洄游[J]. 河流研究, 2004, 3(2): 11-19."],
}


@pytest.mark.parametrize("format", ["pdf", "docx", "html"])
def test_references_go_and_an_appendix_stays(write, format):
    after = ["Appendix A", "As Marlow (2004) says, the traps were set on May 3, 2003.", PROSE[1]]
    for heading, entries in ENTRIES.items():
        if format == "pdf" and heading > "ÿ":  # Its font has no Chinese.
            continue
        if format != "pdf" and len(entries) == 3:
            entries = [entries[0], " ".join(entries[1:])]
        path = write(f"a.{format}", saved_as(format, [PROSE[0], heading, *entries, *after]))
        assert text(path) == " ".join([PROSE[0], *after])
        assert entries[0] in text(path, keep=[Extra.REFERENCES])


def test_a_list_needs_no_heading_and_a_heading_is_not_enough(write):
    entries = [f"{at}. A. Teal, Riv. Stud. {at}, 11-19 (200{at})." for at in range(1, 7)]
    assert text(write("a", saved_as("docx", PROSE + entries))) == " ".join(PROSE)
    for lines in (
        [PROSE[0], "References", "A reference names a value, as it has since 1985."],
        entries,
    ):
        assert text(write("a", saved_as("docx", lines))) == " ".join(lines)


DOWNLOADS = {
    "nexis": "{title}|The Weir Post|May {n}, 2020 Friday|Copyright 2020 Post|Length: 9 words|"
    "Byline: A. Teal|Body|{body}|Classification|Language: ENGLISH|Subject: RIVERS (90%)|"
    "Load-Date: May 9, 2020|End of Document",
    "older": "{n} of 3 DOCUMENTS|The Weir Post|May {n}, 2020|{title}|BYLINE: A. Teal|"
    "LENGTH: 9 words|{body}|LOAD-DATE: May 9, 2020|LANGUAGE: ENGLISH|Copyright 2020 Post",
    "factiva": "News|{title}|By A. Teal|9 words|{n} May 2020|The Weir Post|WPOST|English|"
    "(c) 2020 Post|{body}|Document WPOST00020200501eg510000{n}",
    "coded": "HD|{title}|WC|9 words|PD|{n} May 2020|LP|{body}|NS|genv : Rivers|PUB|Post|AN|"
    "Document WPOST00020200501eg510000{n}",
    "proquest": "Document {n} of 3|{title}|Author: Teal, A|Full text: {body}|Subject: Rivers|"
    "Publication year: 2020",
}


@pytest.mark.parametrize("format", ["docx", "rtf", "pdf", "text"])
@pytest.mark.parametrize("database", DOWNLOADS)
@pytest.mark.parametrize("count", [1, 3])
def test_each_article_of_a_download_is_a_document(write, format, database, count):
    articles = [(f"Mill {n} turns: at last", f"{PROSE[n]}|Teal: {PROSE[0]}") for n in range(count)]
    whole = "|".join(
        DOWNLOADS[database].format(n=n, title=title, body=body)
        for n, (title, body) in enumerate(articles, 1)
    )
    if database == "nexis" and count > 1:
        whole = f"Job Number: 7|1. Mill 0|Search Terms: mill|Content Type|News|{whole}"
    path = write("a", saved_as(format, whole.split("|")))
    assert [(found.title, found.text) for found in read(path)] == [
        (title, f"{title}|{body}|".replace("|", "\n")) for title, body in articles
    ]
    assert "2020" in text(path, keep=[Extra.SENDERS])


LINKS = '<a href="/a">Shop</a> <a href="/b">Jobs</a>'


@pytest.mark.parametrize(
    ("page", "expected"),
    [
        (f"<header>Post<nav>{LINKS}</nav></header><main>Eels</main><aside>Join</aside>", "Eels"),
        (f'<div id="menu">{LINKS}</div><p>Eels<div class="site-footer">By the Post</div>', "Eels"),
        (f'<article><header>Eels</header><div class="share">{LINKS}</div><aside>swim', "Eels swim"),
        ('<div class="has-sidebar"><main>Eels</main></div>', "Eels"),
        ('<header><h1>Eels</h1></header><div id="content">swim</div>', "Eels swim"),
        ('<p>Eels<div class="sidebar">swim <a href="a">far</a></div>', "Eels swim far"),
        ('<main>Eels</main><footer class="footnotes">swim</footer>', "Eels swim"),
        ("<blockquote>Eels<footer>Teal</footer></blockquote>", "Eels Teal"),
        (f"<nav>{LINKS}<p>{'eels ' * 200}", f"Shop Jobs{' eels' * 200}"),
        ('Eels<a epub:type="noteref" href="n#a">iv</a> swim<a href="#b">2</a>', "Eels swim"),
        ('Eels<span class="sup"><span>4</span></span>, see <a href="#b">2</a>', "Eels, see 2"),
        ('<h2><a role="doc-backlink" href="#a">Eels</a></h2>', "Eels"),
        ('Ee<span class="pagenum">[Pg 4]</span>ls<ol class="references"><li>Teal 2004', "Eels"),
    ],
)
def test_a_web_page_is_its_main_text(write, page, expected):
    assert text(write("a.html", page)) == expected


def test_a_distributors_licence(write):
    start = "<p>Free to copy.<p>*** START OF THE PROJECT GUTENBERG EBOOK EELS ***<p>Eels"
    end = "<p>swim.<p>*** END OF THE PROJECT GUTENBERG EBOOK EELS ***<p>Terms"
    assert text(path := write("a.html", start + end + start + end)) == "Eels swim. Eels swim."
    assert text(path, keep=[Extra.LICENCE]).count("Terms") == 2
    plain = (start + end).replace("<p>", "\n")
    assert text(write("a.txt", plain)) == "Eels swim."
    book = samples.epub(**{"book/text/z one.xhtml": start + end, "a.xhtml": "<p>More terms"})
    assert text(write("a.epub", book)) == "Eels swim."


def test_the_symbol_font(write):
    runs = (
        '<w:t>IL-1</w:t><w:sym w:font="Symbol" w:char="F062"/>',
        '<w:sym w:font="Wingdings" w:char="F06C"/>',
        '<w:rPr><w:rFonts w:ascii="Symbol"/></w:rPr><w:t>m</w:t>',
        "<w:t>g</w:t>",
    )
    word = docx(f"<w:p>{''.join(f'<w:r>{run}</w:r>' for run in runs)}</w:p>")
    rich = r"{\rtf1{\fonttbl{\f0 Times;}{\f1\fcharset2 Symbol;}}IL-1{\f1\u-3998\'62} \f1 m\f0 g}"
    assert text(write("a", word)) == text(write("b", rich)) == "IL-1β μg"


def test_slides_come_in_order_with_their_notes_and_tables(write):
    assert [(piece.place, piece.text.split()) for piece in read(write("a", samples.SLIDES))] == [
        ("slide 1", ["Eels", "Say", "slowly"]),
        ("slide 2", ["Voles", "Pike"]),
    ]


def test_open_document(write):
    assert text(write("a", samples.OPEN_DOCUMENT)) == "Eels They swim far. Mostly. Pike"
    locked = zipped({"META-INF/manifest.xml": "<m><encryption-data/></m>", "content.xml": "x"})
    with pytest.raises(FileError, match="needs a password"):
        read(write("b", locked))


def test_rich_text(write):
    assert text(write("a", samples.RTF)) == "Café угорь 😀 link a b Mostly."
    with pytest.raises(FileError, match="incomplete"):
        read(write("b", samples.RTF[:-9]))


def test_tei(write):
    found = read(write("a", samples.TEI))
    assert [(piece.title, piece.place, " ".join(piece.text.split())) for piece in found] == [
        ("Eels", "page 4", "The eel swims downstream"),
        ("", "page 5", "at night. Mostly."),
        ("Pike", "", "Wait for me Wait for me"),
    ]


@pytest.mark.parametrize("format", ["odt", "tei"])
def test_deep_nesting_is_read_or_refused(write, format):
    def nested(depth):
        inner = f"<p>{'<hi>' * depth}eel{'</hi>' * depth}</p>"
        return write("a", odt(inner) if format == "odt" else f"<TEI><text>{inner}</text></TEI>")

    assert text(nested(245)) == "eel"
    with pytest.raises(FileError, match="depth"):
        read(nested(300))
