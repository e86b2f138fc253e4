"""What is declared, locked and given notice of, in the wheel and in the frozen app."""

import re
import runpy
import sys
import tomllib
from importlib import metadata
from pathlib import Path

import pytest
from packaging.licenses import canonicalize_license_expression
from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

ROOT = Path(__file__).parents[1]
PROJECT = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["project"]
EXTRAS = [line for lines in PROJECT["optional-dependencies"].values() for line in lines]


def by_name(lines):
    return {canonicalize_name(wanted.name): wanted for wanted in map(Requirement, lines)}


def notices_for(*packages):
    files = [metadata.distribution(name).files[0].locate() for name in packages]
    gather = runpy.run_path(str(ROOT / "packaging/notices.py"))["third_party_notices"]
    return gather([(file.name, str(file), "DATA") for file in files])


@pytest.mark.parametrize(
    ("name", "too_old"),
    [("filelock", "3.29.7"), ("numpy", "2.1.2"), ("requests", "2.32.5"), ("webencodings", "0.5.1")],
)
def test_releases_that_do_not_work_are_ruled_out(name, too_old):
    assert too_old not in by_name(PROJECT["dependencies"])[name].specifier


def test_every_requirement_is_locked_at_a_version_that_it_allows():
    lines = (ROOT / "requirements.lock").read_text().splitlines()
    assert all(re.fullmatch(r"[\w-]+==[\w.]+( ; [^/]+)?", line) for line in lines)
    locked = by_name(lines)
    assert "pyinstaller-hooks-contrib" in locked
    for name, wanted in by_name([*PROJECT["dependencies"], *EXTRAS]).items():
        if name != "rarevec":
            assert str(locked[name].specifier).removeprefix("==") in wanted.specifier


def test_the_mac_app_gets_only_wheels_for_the_oldest_macos_that_is_promised(monkeypatch):
    make_environment = runpy.run_path(str(ROOT / "packaging/build.py"))["make_environment"]
    commands = []
    with monkeypatch.context() as patch:
        patch.setattr("subprocess.run", lambda command, **_: commands.append(command))
        patch.setattr("shutil.rmtree", lambda *_, **__: None)
        patch.setattr("venv.create", lambda *_, **__: None)
        patch.setattr(sys, "platform", "darwin")
        make_environment()
    manual = (ROOT / "docs/reference/installing.md").read_text("utf-8")
    promised = re.search(r"\| macOS \| Apple silicon \| (\d+) \|", manual)[1]
    fetching = [c for c in commands if {"install", "download"} & {*c} and "--no-index" not in c]
    assert [f"macosx_{promised}_0_arm64" in command for command in fetching] == [True]


def test_the_wheel_declares_and_carries_the_licences_of_the_starter():
    assert "CC-BY-SA-4.0" in canonicalize_license_expression(PROJECT["license"]).split(" AND ")
    texts = "".join((ROOT / name).read_text("utf-8") for name in PROJECT["license-files"])
    assert "MIT License" in texts
    assert "https://creativecommons.org/licenses/by-sa/4.0/" in texts
    assert "WordNet 3.0 Copyright 2006 by Princeton University" in texts


def test_the_app_has_wordnets_licence_word_for_word():
    if not (database := Path("/usr/share/wordnet/data.adv")).is_file():
        pytest.skip("Debian's wordnet-base is not installed")
    licence = " ".join(re.findall(r"^  \d+ (.*)", database.read_text(), re.MULTILINE)).split()
    assert len(licence) > 200
    assert " ".join(licence) in " ".join(notices_for().split())


@pytest.mark.parametrize("name", ["gensim", "certifi", "tqdm", "shiboken6"])
def test_the_app_says_where_to_get_the_source_of_a_copyleft_package(name):
    assert re.search(
        rf"{name} {metadata.version(name)} unchanged. Its source is at https://", notices_for(name)
    )


@pytest.mark.parametrize(
    ("name", "words"),
    [
        ("tokenizers", "Grant of Patent License"),
        ("safetensors", "Grant of Patent License"),
        ("rapidfuzz", "Max Bachmann"),
        ("PyStemmer", "Martin Porter"),
    ],
)
def test_the_app_has_the_text_of_a_packages_licence(name, words):
    assert notices_for(name).count(words) > notices_for().count(words)
