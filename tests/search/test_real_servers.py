"""Against a real MediaWiki, and a real searx that searches it. `.ci/run` installs both."""

import os
import shutil
import socket
import sqlite3
import subprocess
import time
from contextlib import closing, contextmanager
from pathlib import Path

import pytest
import requests
import yaml

import rarevec
from rarevec import Monitor, OnlineOptions, SourceError, open_source
from rarevec.search.online.mediawiki import MediaWiki
from rarevec.search.online.source import OnlineSource
from rarevec.search.online.wiktionary import Wiktionary

MEDIAWIKI = Path("/usr/share/mediawiki")
SEARX_SETTINGS = Path("/usr/share/doc/searx/examples/settings.yml")
PAGES = {
    "Zorvex": "'''Zorvex''' is an [[Anticoagulant|anticoagulant]] drug & thins the blood.",
    "Blood clot": "A clot is treated with {{em}} zorvex or [[heparin]].",
    "Interleukin": "The cytokine IL-6 causes fever.",
    "Salt marsh": "A salt marsh is flooded by tides.",
    "Kitchen": "The marsh has no salt in it.",
    "華法林": "華法林是一種抗凝血藥物。",
    "Mud lark": "==English==\n===Noun===\n# (''dated'') One who [[search]]es a shore.\n"
    "#: ''An example.''\n# A bird.\n==Scots==\n# A child.",
    "Mudlark": "#REDIRECT [[Mud lark]]",
    "C": "==English==\n# A letter.",
    "蒼鷺": "==漢語==\n# 水鳥。",
    **{f"River {number}": f"An otter lives in river {number}." for number in range(7)},
}

pytestmark = pytest.mark.usefixtures("clock")


def require(program, path):
    if not (shutil.which(program) and path.exists()):
        # Skipping where they should be there would hide a broken installation.
        give_up = pytest.fail if os.environ.get("RAREVEC_REQUIRE_SERVERS") else pytest.skip
        give_up("Debian's mediawiki, php-cli, php-sqlite3 and searx are not installed")


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return listener.getsockname()[1]


@contextmanager
def running(command, probe, **variables):
    quiet = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
    environment = os.environ | {"no_proxy": "127.0.0.1", **variables}
    with subprocess.Popen(command, env=environment, **quiet) as process, requests.Session() as web:
        web.trust_env = False
        try:
            while process.poll() is None:
                try:
                    web.get(probe, timeout=120).raise_for_status()
                    break
                except requests.ConnectionError:
                    time.sleep(0.1)
            assert process.poll() is None
            yield
        finally:
            process.kill()


@pytest.fixture(scope="module")
def wiki(tmp_path_factory):
    require("php", MEDIAWIKI)
    folder, host = tmp_path_factory.mktemp("wiki"), f"127.0.0.1:{free_port()}"
    settings = folder / "LocalSettings.php"

    def maintain(script, *arguments):
        variables = os.environ | {"MW_CONFIG_FILE": str(settings), "LC_ALL": "C.UTF-8"}
        command = ["php", MEDIAWIKI / "maintenance" / script, *arguments]
        subprocess.run(command, env=variables, check=True, capture_output=True)

    maintain(
        "install.php",
        *("--dbtype=sqlite", f"--dbpath={folder}/db", f"--confpath={folder}", "--lang=zh"),
        *(f"--server=http://{host}", "--scriptpath=", "--skins=", "--pass=only-for-this-test"),
        *("TestWiki", "Admin"),
    )
    with settings.open("a") as file:
        file.write(f"$wgPingback = false; $wgJobRunRate = 0; $wgCacheDirectory = '{folder}/cache';")
        file.write("$wgDBerrorLog = false; $wgDebugLogGroups = [];")
    for title, text in PAGES.items():
        (folder / f"{title}.txt").write_text(text, "utf-8")
    maintain("importTextFiles.php", *folder.glob("*.txt"))
    api = f"http://{host}/api.php"
    command = ["php", "-S", host, "-t", MEDIAWIKI]
    with running(command, f"{api}?action=query&format=json", MW_CONFIG_FILE=str(settings)):
        yield api


@pytest.fixture(scope="module")
def searx(wiki, tmp_path_factory):
    """Its engines are the wiki, three results to a page, and a table that has snippets."""
    require("searx-run", SEARX_SETTINGS)
    folder, port = tmp_path_factory.mktemp("searx"), free_port()
    with closing(sqlite3.connect(folder / "web.db")) as web, web:
        web.execute("CREATE VIRTUAL TABLE d USING fts5(title, url, content)")
        row = ("Quillet - The Law Site", "https://example.org/quillet", "A quillet is a quibble.")
        web.execute("INSERT INTO d VALUES (?, ?, ?)", row)
    settings = yaml.safe_load(SEARX_SETTINGS.read_text())
    del settings["checker"]
    settings["server"].update(port=port, bind_address="127.0.0.1", secret_key="only-for-this-test")
    common = {"categories": "general", "timeout": 60.0}
    settings["engines"] = [
        {
            "name": "wiki",
            "shortcut": "w",
            "engine": "mediawiki",
            **common,
            "base_url": wiki.removesuffix("api.php"),
            "enable_http": True,
            "number_of_results": 3,
            "search_type": "text",
            "search_postfix": "api.php?format=json&action=query&list=search&{query}"
            "&srwhat={searchtype}&srlimit={limit}&sroffset={offset}",
        },
        {
            "name": "table",
            "shortcut": "t",
            "engine": "sqlite",
            **common,
            "database": str(folder / "web.db"),
            "result_template": "default.html",
            "query_str": "SELECT title, url, content FROM d WHERE d MATCH :query ORDER BY rank",
        },
    ]
    (folder / "settings.yml").write_text(yaml.safe_dump(settings))
    url = f"http://127.0.0.1:{port}"
    with running(["searx-run"], f"{url}/config", SEARX_SETTINGS_PATH=str(folder / "settings.yml")):
        yield url


@pytest.fixture(params=["mediawiki", "searxng"])
def name(request):
    return f"{request.param}:" + request.getfixturevalue(
        "wiki" if request.param == "mediawiki" else "searx"
    )


def search(name, word, limit=100, **options):
    return list(open_source(name, online=OnlineOptions(**options)).search(word, limit, Monitor()))


def vary(monkeypatch, **changes):
    usual = MediaWiki.parameters
    monkeypatch.setattr(MediaWiki, "parameters", lambda *arguments: usual(*arguments) | changes)


@pytest.mark.parametrize(
    ("word", "titles"),
    [
        ("Zorvex", {"Zorvex", "Blood clot"}),
        ("IL-6", {"Interleukin"}),
        ("salt marsh", {"Salt marsh"}),
        ("华法林", {"華法林"}),
        ("xqzt", set()),
        ("zorv*", set()),
        ("otter OR zorvex", set()),
        ("!w :de <3 otter", set()),
        ('-"zorvex', {"Zorvex", "Blood clot"}),
    ],
)
def test_a_word_finds_its_pages_and_is_never_an_operator(name, word, titles):
    assert {hit.title for hit in search(name, word)} == titles


def test_it_pages_to_the_end_and_can_be_repeated_offline(name, monkeypatch):
    vary(monkeypatch, srlimit="3")
    hits = search(name, "otter")
    assert sorted(hit.title for hit in hits) == [f"River {number}" for number in range(7)]
    assert search(name, "otter", 4, offline=True) == hits[:4]


def test_a_wikis_snippets_lose_their_markup_and_its_links_work(wiki):
    hits = {hit.title: hit for hit in search(f"mediawiki:{wiki}", "zorvex")}
    assert hits["Zorvex"].snippet == "Zorvex is an anticoagulant drug & thins the blood."
    assert hits["Blood clot"].snippet == "A clot is treated with zorvex or heparin."
    page = requests.get(hits["Blood clot"].location + "&action=raw", timeout=60)
    assert page.text == PAGES["Blood clot"]


@pytest.mark.parametrize(
    ("language", "word", "senses"),
    [
        ("en", "mud-lark", ["One who searches a shore.", "A bird."]),
        ("en", "MUDLARK", ["One who searches a shore.", "A bird."]),
        ("zh", "苍鹭", ["水鳥。"]),
        ("zh-xx", "mudlark", []),
        ("en", "shore", []),
        ("en", "C#", []),
        ("en", "c|mudlark", []),
    ],
)
def test_a_wiktionary_gives_the_words_own_definitions(wiki, language, word, senses):
    source = OnlineSource(Wiktionary(wiki, "", language), OnlineOptions())
    assert [hit.snippet for hit in source.search(word, 9, Monitor())] == senses


def test_a_lagging_wiki_is_waited_for_as_it_asks(wiki, monkeypatch, clock):
    vary(monkeypatch, maxlag="-2")
    with pytest.raises(SourceError, match="lagged"):
        search(f"mediawiki:{wiki}", "otter")
    assert clock.now == pytest.approx(5 + 5 + 8)


def test_the_address_of_a_page_in_place_of_the_api_is_explained(wiki):
    with pytest.raises(SourceError, match=r"ends in api\.php"):
        search(f"mediawiki:{wiki.replace('api.php', 'index.php')}", "otter")


def test_both_sources_together_give_a_vector_with_its_evidence(wiki, searx):
    base = rarevec.load_starter()
    sources = [open_source(f"mediawiki:{wiki}"), open_source(f"searxng:{searx}")]
    drug, quibble = rarevec.Inferrer(base, sources).infer_all(["zorvex", "quillet"])
    assert not drug.failures + quibble.failures
    assert sorted(read.hit.title for read in drug.hits) == ["Blood clot", "Zorvex"]
    assert "definitions" in [share.evidence for share in quibble.shares]
    extended = rarevec.overlay(base, [drug, quibble])
    assert extended.similarity("zorvex", "heparin") > 0.4 > extended.similarity("zorvex", "river")
