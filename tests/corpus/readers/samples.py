"""One small file of each format of records, as its usual program writes it."""

from tests.saved_files import odt, pptx, zipped

REFERENCES = [
    ("Herons of the marsh", "The naïve heron waits for 40% of a day, then flies to a café."),
    ("Reeds", "Reeds hide CO2 & otters."),
]

MEDLINE = """
PMID- 1
DP  - 2019 Jan
TI  - Herons of the
      marsh
AB  - The naïve heron waits for 40% of a day,
      then flies to a café.
FAU - Author, First
JT  - Bird notes
PHST- 2018/11/01 00:00 [received]

PMID- 2
DP  - 2020
TI  - Reeds
AB  - Reeds hide CO2 & otters.
CI  - (c) The publisher
"""
OVID = (
    "Search Strategy:\n"
    + "1     heron.ti. (2)\n" * 20
    + """<1>
TI  - Herons of the marsh
UI  - 1
YR  - 2019
AB  - The naïve heron waits for 40% of a day,

then flies to a café. (PsycInfo Database Record (c) 2019 APA, all rights reserved)
Link to the Ovid Full Text or citation: https://example.org/1

<2>
VN  - Ovid Technologies
UI  - 2
TI  - Reeds
AB  - Reeds hide CO2 & otters.
YR  - 2020
"""
)
RIS = """TY  - JOUR
TI  - Herons of the marsh
AU  - Author, F.
PY  - 2019
AB  - The naïve heron waits for 40% of a day, then flies to a café. © 2019 The publisher.
UR  - https://example.org/1
ER  -

TY  - JOUR
TI  - Reeds
PY  - 2020
AB  - Reeds hide CO<inf>2</inf> &amp; otters.
ER  -
"""
OLD_RIS = """Provider: A library
Content: text/plain; charset="UTF-8"

1.
TY - JOUR
T1 - Herons of the marsh
Y1 - 2019/01//
N2 - The naïve heron waits for 40% of a day,
then flies to a café.
ER -
Link to the full text: https://example.org/1

2.
TY - BOOK
T1 - Reeds
Y1 - 2020///
AB - Reeds hide CO2 & otters.
N2 - Reeds hide CO2 & otters.
ER -
"""
WEB_OF_SCIENCE = """FN Clarivate Analytics Web of Science
VR 1.0
PT J
AU Author, F
   Author, S
TI Herons of the
   marsh
AB The naïve heron waits for 40% of a day,
   then flies to a café. (C) 2019 The publisher. All rights reserved.
CR Other A, 2001, BIRD NOTES, V3, P10
PY 2019
ER

PT J
TI Reeds
AB Reeds hide CO2 & otters.
PY 2020
ER

EF"""
WEB_OF_SCIENCE_TABLE = (
    "PT\tAU\tTI\tAB\tCR\tPY\n"
    f"J\tAuthor, F\t{REFERENCES[0][0]}\t{REFERENCES[0][1]}\t{'Other A, 2001; ' * 1200}\t2019\t\n"
    f"J\tAuthor, S\t{REFERENCES[1][0]}\t{REFERENCES[1][1]}\t\t2020\t\n"
)
ENDNOTE = """%0 Journal Article
%A Author, F.
%T Herons of the marsh
%D 2019
%X The naïve heron waits for 40% of a day, then flies to a café.

%0 Book
%T Reeds
%D 2020
%X Reeds hide CO2 & otters.
"""
BIBTEX = r"""% Encoding: UTF-8
@string{notes = "Bird notes"}
@Article{same,
  Title    = {{Herons} of the
              marsh},
  Journal  = notes,
  Year     = 2019,
  Abstract = "The na{\"\i}ve \texttt{heron} waits for 40% of a day, then flies to a caf\'e.",
}
@comment{jabref-meta: databaseType:bibtex;}
@book{same, title = {Reeds}, date = {2020-05-01}, note = {a}, note = {b},
  abstract = {Reeds hide CO$_2$ \& otters.}}
"""
PUBMED = """<?xml version="1.0"?>
<PubmedArticleSet><PubmedArticle><MedlineCitation><PMID>1</PMID><Article>
<Journal><JournalIssue><PubDate><Year>2019</Year><Month>Jan</Month></PubDate></JournalIssue></Journal>
<ArticleTitle><i>Herons</i> of the marsh</ArticleTitle><Abstract>
<AbstractText Label="AIM">The naïve heron waits for 40% of a day,</AbstractText>
<AbstractText>then flies to a caf&#233;.</AbstractText>
<CopyrightInformation>The publisher</CopyrightInformation></Abstract></Article>
</MedlineCitation></PubmedArticle>
<PubmedBookArticle><BookDocument><Book><BookTitle>Reeds</BookTitle>
<PubDate><Year>2020</Year></PubDate></Book>
<Abstract><AbstractText>Reeds hide CO<sub>2</sub> &amp; otters.</AbstractText></Abstract>
</BookDocument></PubmedBookArticle></PubmedArticleSet>
"""
JATS = """<!DOCTYPE pmc-articleset SYSTEM "absent.dtd">
<pmc-articleset><article><front><article-meta>
<title-group><article-title>Herons of the marsh</article-title></title-group>
<contrib-group><contrib><name>Author</name></contrib></contrib-group>
<pub-date><year>2019</year></pub-date>
<abstract><p>The na&iuml;ve <italic>heron</italic> waits<xref>12</xref></p></abstract>
</article-meta></front><body><sec><label>1.</label><title>for 40% of a day,</title><p>then flies
<!-- a note --><disp-formula>x</disp-formula>to a café.</p><table><td>3</td></table></sec></body>
<back><ref-list><ref><article-title>Cited</article-title></ref></ref-list></back></article>
<article xmlns="https://example.org/jats"><front><article-meta>
<title-group><article-title>Reeds</article-title></title-group><pub-date><year>2020</year></pub-date>
</article-meta></front><body><p>Reeds hide CO<sub>2</sub> &amp; otters.</p></body></article>
</pmc-articleset>
"""
ENDNOTE_XML = "<xml><records>{}</records></xml>".format(
    "".join(
        f"<record><titles><title><style>{title}</style></title></titles><dates><year>{year}</year>"
        f"</dates><abstract><style>{text.replace('&', '&amp;')}</style></abstract></record>"
        for year, (title, text) in enumerate(REFERENCES, 2019)
    )
)
LITERATURE = {
    "medline": MEDLINE,
    "ovid": OVID,
    "ris": RIS,
    "old-ris": OLD_RIS,
    "web-of-science": WEB_OF_SCIENCE,
    "web-of-science-table": WEB_OF_SCIENCE_TABLE,
    "endnote": ENDNOTE,
    "bibtex": BIBTEX,
    "pubmed": PUBMED,
    "jats": JATS,
    "endnote-xml": ENDNOTE_XML,
}

SPOKEN = "The heron waits by the café.\nNo!\nNo!\nReeds & otters "
SUBRIP = """1
00:00:01,000 --> 00:00:02,000
<i>The heron
waits</i>

2
00:00:02,000 --> 00:00:03,000  X1:40 X2:600
{\\an8}by the <font color="#ff0000">café</font>.

3
00:00:04,000 --> 00:00:05,000
No!

4
00:00:06,000 --> 00:00:07,000
No!
Reeds & otters
"""
WEBVTT = """WEBVTT - A film
Kind: captions

STYLE
::cue { color: red }

NOTE checked
by the editor

the opening
00:01.000 --> 00:02.000 align:start
<v First Speaker>The<00:01.200><c> heron</c><00:01.400><c> waits</c>

00:02.000 --> 00:02.010
The heron waits

00:02.010 --> 00:03.000
The heron waits
by the café.

NOTE another

a1b2-3
0:0:4.0 --> 0:0:5.0
No!

01:00:06.000 --> 01:00:07.000
No!
Reeds &amp; otters
"""


def _sentence(*tokens):
    rows = (
        f"{id}\t{form}\tlemma\tNOUN\t_\tCase=Nom\t0\troot\t_\t{misc}\n" for id, form, misc in tokens
    )
    return f"# sent_id = 1\n# text = not counted twice\n{''.join(rows)}\n"


CONLLU = (
    "# newdoc id = a\n"
    + _sentence((1, "Près", "_"), ("2-3", "du", "_"), (2, "de", "_"), (3, "le", "_"))
    + _sentence((1, "IL", "SpaceAfter=No"), (2, "-", "SpaceAfter=No"), (3, "6", "_"))
    + "# newdoc\n"
    + _sentence((1, "川", "SpaceAfter=No"), ("1.1", "は", "_"), (2, "魚", "SpaceAfter=No"))
)

MBOX = b"""From a@example.org Mon Jan  7 09:00:00 2019
From: a@example.org
Subject: =?iso-8859-1?q?Caf=E9?=
 notes
Content-Type: text/plain; charset=iso-8859-1

The caf\xe9 isn\x92t open.
From here we walk.

From - Tue Jan 08 09:00:00 2019
From: b@example.org
Subject: Reeds
MIME-Version: 1.0
Content-Type: text/html; charset=utf-8
Content-Transfer-Encoding: base64

PHA+UmVlZHMgPGI+aGlkZTwvYj4gb3R0ZXJzLjwvcD4=
"""

TWEETS = """window.YTD.tweets.part0 = [
  {"tweet": {"id_str": "1", "full_text": "RT @someone: Reeds &amp; otters"}},
  {"tweet": {"id_str": "2", "full_text": "The heron waits"}}
];
"""


def epub(**more):
    page = '<?xml version="1.0"?><html><head><title/></head><body>{}</body></html>'
    items = {"nav": "nav.xhtml", "one": "text/z%20one.xhtml", "two": "../a.xhtml"}
    manifest = "".join(
        f'<item id="{key}" href="{href}" media-type="application/xhtml+xml" properties="{key}"/>'
        for key, href in items.items()
    )
    spine = "".join(f'<itemref idref="{key}"/>' for key in items)
    files = {
        "mimetype": "application/epub+zip",
        "META-INF/container.xml": '<container><rootfile full-path="book/a.opf"/></container>',
        "book/a.opf": f'<package xmlns="urn:opf">{manifest}{spine}</package>',
        "book/nav.xhtml": page.format("Contents"),
        "book/text/z one.xhtml": page.format("<h1>One</h1><p>The&nbsp;café</p>"),
        "a.xhtml": page.format("<p>Two</p>"),
    }
    return zipped(files | more, method=0)


_SHOWN = "<a:p><a:r><a:t>{}</a:t></a:r></a:p>".format
SLIDES = pptx(
    f'<p:sp>{_SHOWN("Eels")}</p:sp><p:sp><p:ph type="ftr"/>{_SHOWN("Weir Trust")}</p:sp>',
    f"<a:tbl><a:tc>{_SHOWN('Voles')}</a:tc><a:tc>{_SHOWN('Pike')}</a:tc></a:tbl>",
    notes=_SHOWN("Say slowly"),
)
OPEN_DOCUMENT = odt(
    "<text:tracked-changes><text:p>Gone</text:p></text:tracked-changes><text:h>Eels</text:h>"
    "<text:p>They<text:s/>sw<text:span>im</text:span><text:note><text:note-citation>1"
    "</text:note-citation><text:p>Mostly.</text:p></text:note> far.<o:annotation><text:p>Check"
    "</text:p></o:annotation></text:p><text:list><text:p>Pike</text:p></text:list>"
)
RTF = (
    r"{\rtf1\ansi{\fonttbl{\f0\fcharset0 Times;}{\f1\fcharset204 Arial;}}{\header Weir Trust}"
    r"\f0 Caf\'e9 {\f1\'f3\'e3\'ee\'f0\'fc} \u-10179?\u-8704? {\deleted gone }"
    r'{\field{\*\fldinst{HYPERLINK "page"}}{\fldrslt{\ul link}}}\par a\cell b\cell\row'
    r"{\footnote Mostly.}}"
)
_HEADER = (
    "<teiHeader><fileDesc><titleStmt><title>{}</title></titleStmt><p>Lent</p></fileDesc></teiHeader>"
).format
TEI = f"""<teiCorpus xmlns="http://www.tei-c.org/ns/1.0">{_HEADER("All")}
<TEI>{_HEADER("Eels")}<text><pb n="4"/><p>The <choice><sic>ele</sic><corr>eel</corr></choice>
<del>runs</del> sw<lb break="no"/>ims<note>Mostly.</note> down-
<pb n="5"/><fw>EELS</fw><lb/>stream at night.</p></text></TEI>
<TEI>{_HEADER("Pike")}<text><sp><speaker>Pike</speaker><l>Wait for me</l><l>Wait for me</l></sp>
</text></TEI></teiCorpus>"""
