"""Proving that an installation works: each library, and the main job through the real window."""

import os
from importlib import import_module
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
from PySide6.QtCore import QCoreApplication, QThread

from rarevec import (
    Monitor,
    RareVecError,
    ReadOptions,
    TextEncoder,
    TrainingSettings,
    VectorFormat,
    Vectors,
    load_starter,
    read_glossary,
    read_vectors,
    write_vectors,
)
from rarevec.corpus.files import preview
from rarevec.model.language_pack import language_pack
from rarevec.model.starter import pack_file
from rarevec.project.storage import SUFFIX
from rarevec.runtime.worker import process_id, run_in_worker
from rarevec.samples import Sample
from rarevec.text.language import get_language, known_languages
from rarevec.text.recognition import recognise_language
from rarevec.text.words import underscored
from rarevec_gui.panels.words.page import WordsView
from rarevec_gui.state.notices import Level
from rarevec_gui.state.workspace import Workspace
from rarevec_gui.window import MainWindow

_TERMS_LISTED = 30
_COMMON_WORDS = 100
_SETTINGS = TrainingSettings(dim=32, window=5, epochs=1, min_count=100)

_PHRASE = "café by the lake"
_DOCUMENTS = {
    "old.txt": f"We met at the {_PHRASE}, and stayed until it closed.".encode("cp1252"),
    "notes.md": "A café by *the* lake".encode(),
    "page.html": "<meta charset=iso-8859-2><p>A café by the lake".encode("iso-8859-2"),
    "references.bib": rb"@book{a, title = {A caf{\'e} by the lake}}",
    "references.ris": f"TY  - BOOK\nTI  - A {_PHRASE}\nER  -\n".encode(),
    "message.eml": b"MIME-Version: 1.0\nContent-Transfer-Encoding: quoted-printable\n\n"
    b"A caf=C3=A9 by the lake",
    "treebank.conllu": "# global.columns = ID FORM\n1\tcafé\n2\tby\n3\tthe\n4\tlake\n".encode(),
}
_VECTOR_FILES = ("vectors.kv", "vectors.txt.gz", "vectors.txt.xz", "vectors.bin.zst")
_OTHER_LIBRARIES = (
    "mwparserfromhell", "nltk.corpus.reader.wordnet", "pypdfium2", "python_calamine",
    "rapidfuzz.process_cpp", "scipy.stats", "socks", "ssl",
)  # fmt: skip


def check_libraries() -> None:
    """Use those that the main job does not. Freezing can miss a file that one opens by name."""
    for name in _OTHER_LIBRARIES:
        import_module(name)
    if not Path(import_module("requests.certs").where()).is_file():
        raise RareVecError("The certificates for HTTPS are missing.")
    if recognise_language(["Wir sind über den See gefahren, weil es dort schöner ist."]) != "de":
        raise RareVecError("German was not recognised.")
    if get_language("zh").tokenize("我們學習") != ["我们", "学习"]:
        raise RareVecError("Chinese was not simplified and split into words.")
    for language in known_languages():
        if language_pack(language.code).is_packed and not pack_file(language.code).exists():
            raise RareVecError(f"The {language.name} starter model is missing.")
    if "wasser" not in load_starter("de"):
        raise RareVecError("The German starter model was not unpacked.")
    if run_in_worker(process_id, Monitor()) == os.getpid():
        raise RareVecError("Another process could not be started.")
    with TemporaryDirectory() as folder:
        for name, content in _DOCUMENTS.items():
            (path := Path(folder, name)).write_bytes(content)
            if _PHRASE not in preview(path).documents[0].text:
                raise RareVecError(f"{name} was misread.")
        for name in _VECTOR_FILES:
            write_vectors(Vectors(["café", "lake"], np.eye(2)), path := Path(folder, name))
            if "café" not in read_vectors(path, options=ReadOptions(trust_pickle=True)):
                raise RareVecError(f"{name} did not come back as it was written.")


def run_self_test(window: MainWindow) -> None:
    """Extend the starter to the sample, train a base and extend that, then save and reopen.

    Raises `RareVecError` at the first step that fails.
    """
    workspace = window.workspace
    window.start.samples[Sample.GLOSSARY].click()
    _finish_jobs(workspace)
    workspace.missing.set_limit(_TERMS_LISTED)
    window.show_page(window.words)
    _infer_and_export(window)
    _map_and_find_synonyms(window)
    _export_glossary(window)
    _search_and_export_encoder(window)

    window.show_page(window.train)
    workspace.training.set_settings(_SETTINGS)
    workspace.training.start(resume=False)
    _finish_jobs(workspace)
    if not workspace.project.recipe.base.is_trained:
        raise RareVecError("The trained vectors did not become the base.")
    _infer_and_export(window)
    _save_and_reopen(window)


def _save_and_reopen(window: MainWindow) -> None:
    workspace = window.workspace
    before = [each.word for each in workspace.words.entries.inferences]
    with TemporaryDirectory() as folder:
        path = Path(folder, f"test{SUFFIX}")
        workspace.session.save(path, then=window.commands.project.new)
        _finish_jobs(workspace)
        workspace.opener.open([path])
        _finish_jobs(workspace)
    after = [each.word for each in workspace.words.entries.inferences]
    if after != before or not workspace.project.recipe.base.is_trained or workspace.words.pending:
        raise RareVecError("The project did not come back as it was saved.")


def _infer_and_export(window: MainWindow) -> None:
    workspace = window.workspace
    _finish_jobs(workspace)
    window.words.infer.click()
    _finish_jobs(workspace)
    results = workspace.words.entries.inferences
    missing = [each for each in results if each.word not in (workspace.base.vectors or ())]
    if not missing or not all(each.confidence for each in missing):
        raise RareVecError("Not every missing word was inferred by the fused method.")

    with TemporaryDirectory() as folder:
        path = Path(folder, "vectors.txt")
        workspace.exporter.vectors(path, VectorFormat.TEXT, merged=False)
        _finish_jobs(workspace)
        if list(read_vectors(path)) != [underscored(each.word) for each in results]:
            raise RareVecError("The export does not hold the inferred words.")


def _map_and_find_synonyms(window: MainWindow) -> None:
    window.words.view.setCurrentIndex(list(WordsView).index(WordsView.MAP))
    _finish_jobs(window.workspace)
    if not window.words.map.model.value:
        raise RareVecError("The words were not mapped.")
    window.words.view.setCurrentIndex(0)
    window.show_page(window.synonyms)
    _finish_jobs(window.workspace)
    if not window.workspace.synonyms.groups:
        raise RareVecError("No synonyms were found.")
    window.show_page(window.words)


def _export_glossary(window: MainWindow) -> None:
    with TemporaryDirectory() as folder:
        for name in ("glossary.xlsx", "glossary.tbx"):
            window.workspace.exporter.glossary(path := Path(folder, name))
            _finish_jobs(window.workspace)
            read_glossary(path)


def _search_and_export_encoder(window: MainWindow) -> None:
    """The query has a typing error, so that the speller is used too."""
    workspace, page = window.workspace, window.search
    corpus = workspace.corpora.entries[0].corpus
    words = [word for word in (corpus.words[:_COMMON_WORDS] if corpus else ()) if word.isalpha()]
    word = max(words, key=len)
    window.show_page(page)
    page.query.setText(word[:3] + word[2:])
    page.find_passages.click()
    _finish_jobs(workspace)
    if not any(word in hit.passage.lower() for hit in page.hits.items.rows):
        raise RareVecError(f"Searching did not find “{word}”.")
    window.show_page(window.words)

    with TemporaryDirectory() as folder:
        workspace.exporter.encoder(path := Path(folder, "encoder"))
        _finish_jobs(workspace)
        if not TextEncoder.load(path).encode(word).any():
            raise RareVecError("The exported encoder gives a text no vector.")


def _finish_jobs(workspace: Workspace) -> None:
    while not workspace.jobs.is_idle:
        QThread.msleep(1)
        QCoreApplication.processEvents()
    for notice in workspace.notices.items:
        if notice.level == Level.ERROR:
            raise RareVecError(notice.text)
