"""The manual's examples run, its links lead somewhere, and it leaves nothing public out."""

import ast
import doctest
import inspect
import re
import shlex
import subprocess
import sys
from collections import Counter
from pathlib import Path

import numpy as np
import pytest
import typer

import rarevec
from rarevec.cli.main import app, main
from tests.manual import PAGES, ROOT, blocks, run_examples, write_example_files

# These need the network, a cluster or hours, so only their options are checked.
NOT_RUN = re.compile(r"download|--scheduler|--source (wiki|searx|europe|media|baidu)|\[--|\$|data/")


def python_examples(page):
    return blocks(page.read_text("utf-8"), "python")


def commands(page):
    lines = "".join(blocks(page.read_text("utf-8"), "sh")).replace("\\\n", " ").splitlines()
    found = (re.fullmatch(r"(?:rarevec|\./run) +(?!test\b|#|-)(\S.*)", line) for line in lines)
    return [each[1] for each in found if each]


def exit_status(arguments):
    with pytest.raises(SystemExit) as ended:
        main(arguments)
    return ended.value.code


def own_parameters(public):
    if inspect.isclass(public) and not hasattr(public, "_fields"):
        public = vars(public).get("__init__")
    if public is None or public.__module__ == "typing":
        return set()
    return set(inspect.signature(public).parameters) - {"self"}


@pytest.fixture
def files(write, tmp_path, monkeypatch):
    """Those that the examples name."""
    monkeypatch.chdir(tmp_path)
    write_example_files(write)


@pytest.mark.parametrize("page", [p for p in PAGES if commands(p)], ids=lambda page: page.name)
def test_the_commands_run(files, page, capsys):
    for command in commands(page):
        arguments = shlex.split(re.sub(r"\[--.*\]\.*", "", command), comments=True)
        if NOT_RUN.search(command) or page.name in ("results.md", "performance.md"):
            arguments.append("--help")
        assert exit_status(arguments) == 0, f"{command}\n{capsys.readouterr().err}"


@pytest.mark.parametrize("page", [p for p in PAGES if python_examples(p)], ids=lambda p: p.name)
def test_the_python_examples_run_and_print(files, page, capsys):
    run_examples(python_examples(page), capsys)


@pytest.mark.parametrize("name", rarevec.__all__)
def test_a_public_name_explains_its_parameters_with_an_example_that_runs(files, name):
    public, runner = getattr(rarevec, name), doctest.DocTestRunner()
    assert ">>>" in public.__doc__
    members = vars(public) if inspect.isclass(public) else {}
    methods = [getattr(public, each) for each in members if not each.startswith("_")]
    for each in [public, *filter(inspect.isroutine, filter(callable, methods))]:
        said = f"{each.__doc__} {public.__doc__}"
        assert each.__doc__, each
        assert [p for p in own_parameters(each) if not re.search(rf"`{p}`|\b{p}:", said)] == [], (
            each
        )
    names = {"rarevec": rarevec, "np": np, "Path": Path}
    for example in doctest.DocTestFinder().find(public, name, globs=names):
        assert not runner.run(example).failed


def test_no_two_classes_share_a_name():
    sources = [
        path.read_bytes() for top in ("core", "rarevec_gui") for path in (ROOT / top).rglob("*.py")
    ]
    nodes = (node for source in sources for node in ast.walk(ast.parse(source)))
    names = Counter(node.name.lstrip("_") for node in nodes if isinstance(node, ast.ClassDef))
    assert [name for name, count in names.items() if count > 1] == []


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_to_a_file_and_a_heading(page):
    for target, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", page.read_text("utf-8")):
        path = page.parent / (target or page.name)
        assert path.exists(), target
        if anchor:
            headings = re.findall(r"^#+ (.*)", path.read_text("utf-8").lower(), re.M)
            assert anchor in [re.sub(r"[^\w -]", "", each).replace(" ", "-") for each in headings]


def test_every_public_name_and_flag_is_in_the_manual():
    reference = (ROOT / "docs/reference/api.md").read_text("utf-8").partition("## Reference")[2]
    assert [name for name in rarevec.__all__ if f"`{name}`" not in reference] == []
    said = set(
        re.findall(r"(?<![\w-])--?[a-z][a-z-]*", " ".join(p.read_text("utf-8") for p in PAGES))
    )
    for name, command in typer.main.get_command(app).commands.items():
        options = [each.opts for each in command.params if each.opts[0].startswith("-")]
        assert [spellings for spellings in options if said.isdisjoint(spellings)] == [], name


@pytest.mark.parametrize(
    "start", ["import rarevec", "from rarevec.cli.main import main; main(['-h'])"]
)
def test_starting_imports_nothing_heavy(start):
    program = f"import atexit, sys; atexit.register(lambda: print(*sys.modules)); {start}"
    done = subprocess.run(
        [sys.executable, "-c", program], capture_output=True, text=True, check=True
    )
    imported = set(done.stdout.splitlines()[-1].split())
    assert "rarevec" in imported
    assert not imported & {"PySide6", "numba", "gensim", "nltk", "scipy", "requests", "distributed"}
    assert not imported & {"psutil", "xopen", "chardet", "rarevec.corpus.readers.choosing"}
