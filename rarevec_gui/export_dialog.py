"""The one dialog of every export. It asks what the file is for, and that chooses the formats."""

import os
from collections.abc import Callable
from enum import StrEnum
from functools import partial
from itertools import count
from pathlib import Path
from typing import NamedTuple

from PySide6.QtWidgets import QCheckBox, QFileDialog, QRadioButton, QWidget

from rarevec import Decision, FileError, VectorFormat
from rarevec.errors import counted
from rarevec.retrieval.encoder import check_encoder_folder
from rarevec_gui import dialogs
from rarevec_gui.state.workspace import Workspace
from rarevec_gui.widgets.controls import FormDialog, drop_down
from rarevec_gui.widgets.displays import Label
from rarevec_gui.widgets.layouts import form


class Purpose(StrEnum):
    GENSIM = "For gensim, R and most other tools: the vectors"
    SPACY = "For spaCy: the vectors"
    SYNONYMS = "For a search engine: the synonyms"
    ENCODER = "For search by meaning, or classifying: an encoder of whole texts"
    MAP = "For a map or clusters: the vectors of words or documents"
    GLOSSARY = "For colleagues and translators: the glossary"
    EVIDENCE = "For colleagues: the evidence for each vector"


class _Format(NamedTuple):
    name: str
    file: str
    help: str
    vectors: VectorFormat | None = None


_TEXT = _Format("word2vec text", "vectors.txt", "Nearly every tool reads it.", VectorFormat.TEXT)
_TSV = "Two TSV files, for the Embedding Projector."
_FORMATS = {
    Purpose.GENSIM: [
        _TEXT,
        _Format("word2vec binary", "vectors.bin", "Smaller and quicker.", VectorFormat.BINARY),
        _Format("gensim", "vectors.kv", "A pickle, for KeyedVectors.load.", VectorFormat.GENSIM),
    ],
    Purpose.SPACY: [_TEXT._replace(help="Give it to “spacy init vectors”.")],
    Purpose.SYNONYMS: [
        _Format("Solr, Elasticsearch, OpenSearch", "synonyms.txt", "Doubtful groups are comments."),
        _Format("CSV", "synonyms.csv", "Each group with its evidence, for review."),
    ],
    Purpose.ENCODER: [_Format("A folder", "encoder", "For model2vec and sentence-transformers.")],
    Purpose.MAP: [
        _Format("Words, as TSV", "vectors.tsv", _TSV, VectorFormat.PROJECTOR),
        _Format("Documents, as TSV", "documents.tsv", _TSV),
        _Format("Documents, for NumPy", "documents.npy", "A TSV file beside it names each row."),
    ],
    Purpose.GLOSSARY: [
        _Format("Excel workbook", "glossary.xlsx", "Ready to send. Names have their own sheet."),
        _Format("TBX", "glossary.tbx", "For translation tools and term bases."),
        _Format("CSV", "glossary.csv", "Every field, for other programs."),
    ],
    Purpose.EVIDENCE: [
        _Format("CSV, a row for each word", "evidence.csv", "Status, confidence and neighbours."),
        _Format("CSV, a row for each hit", "hits.csv", "Every title and snippet, with its source."),
    ],
}


class ExportDialog(FormDialog):
    def __init__(self, parent: QWidget, workspace: Workspace, purpose: Purpose) -> None:
        self._owner, self._workspace = parent, workspace
        words, setup = workspace.words.entries, workspace.project.setup
        self.purposes = {purpose: QRadioButton(purpose) for purpose in Purpose}
        for own in (Purpose.ENCODER, Purpose.GLOSSARY):
            self.purposes[own].setEnabled(bool(setup.recipe.texts))
        self.purposes[Purpose.SYNONYMS].setEnabled(bool(setup.recipe.texts or setup.synonyms))
        self.purposes[Purpose.EVIDENCE].setEnabled(
            bool(words.with_vector or words.edits or words.inferences)
        )
        parts = workspace.arrangement.parts()
        self._parts = [None, *parts.values()]
        names = [f"Only the {len(numbers):,} {name}" for name, numbers in parts.items()]
        self.part = drop_down(
            "Words to export", [f"All that are listed ({words.with_vector:,})", *names]
        )
        self.format, self._help = drop_down("Format"), Label(role="muted")
        self.merged = QCheckBox(
            f"Also the base's {counted(len(workspace.base.vectors or ()), 'word')}"
        )
        self.senses = QCheckBox(
            f"Also the further senses of {counted(words.with_senses, 'word')}, as word#2"
        )
        self.caveats = Label(wrap=True)
        self.caveats.setMinimumHeight(2 * self.caveats.fontMetrics().lineSpacing())
        fields = form(
            {
                "Format": self.format,
                "": self._help,
                "Words": self.part,
                " ": self.merged,
                "  ": self.senses,
            }
        )
        content = [
            Label("What is it for?", "section"),
            *self.purposes.values(),
            None,
            fields,
            self.caveats,
        ]
        super().__init__(parent, "Export", content, lambda: None, "Export…")
        self.accepted.connect(self._choose_file)
        self.format.currentIndexChanged.connect(self._show_format)
        for own, choice in self.purposes.items():
            choice.toggled.connect(partial(self._offer_formats, own))
        self.purposes[purpose if self.purposes[purpose].isEnabled() else Purpose.GENSIM].click()

    def _offer_formats(self, purpose: Purpose, is_chosen: bool) -> None:
        if is_chosen:
            words, recipe = self._workspace.words.entries, self._workspace.project.recipe
            is_whole = purpose == Purpose.SPACY or recipe.is_adapted_model or not words.with_vector
            self.merged.setChecked(is_whole and purpose != Purpose.MAP)
            self._purpose, self._offered = purpose, _FORMATS[purpose]
            self._offered = (
                self._offered if recipe.texts or purpose != Purpose.MAP else self._offered[:1]
            )
            self.format.clear()
            self.format.addItems([own.name for own in self._offered])

    def _show_format(self, place: int) -> None:
        words, chosen = self._workspace.words, self._offered[max(place, 0)]
        self._help.setText(chosen.help)
        has_words = bool(chosen.vectors) or self._purpose == Purpose.EVIDENCE
        self.part.setEnabled(has_words and len(self._parts) > 1)
        self.merged.setEnabled(bool(chosen.vectors))
        self.senses.setEnabled(bool(chosen.vectors and words.entries.with_senses))
        if words.lane.current and self._purpose != Purpose.GLOSSARY:
            self.caveats.setText("Not all the words have their vectors yet.")
        elif has_words:
            self.caveats.setText(_describe_omissions(self._workspace))
        else:
            is_early = words.can_adapt and self._purpose in (Purpose.ENCODER, Purpose.MAP)
            self.caveats.setText("It will be better if you adapt to the corpus first." * is_early)

    def _choose_file(self) -> None:
        exporter, place = self._workspace.exporter, self.format.currentIndex()
        chosen, only = self._offered[place], self._parts[self.part.currentIndex()]
        if self._purpose == Purpose.ENCODER:
            then, mode = (
                partial(_export_encoder, self._owner, exporter.encoder),
                QFileDialog.FileMode.Directory,
            )
            dialogs.choose_inputs(self._owner, "Choose where to put the encoder", mode, then)
            return
        exports: dict[Purpose, Callable[[Path], None]] = {
            Purpose.SYNONYMS: exporter.synonyms,
            Purpose.MAP: exporter.documents,
            Purpose.GLOSSARY: exporter.glossary,
            Purpose.EVIDENCE: partial(exporter.evidence, each_hit=place > 0, only=only),
        }
        merged, senses = self.merged.isChecked(), self.senses.isChecked()
        export = (
            partial(
                exporter.vectors,
                vector_format=chosen.vectors,
                merged=merged,
                senses=senses,
                only=only,
            )
            if chosen.vectors
            else exports[self._purpose]
        )
        dialogs.choose_output(self._owner, chosen.file, export, "Export")


def _describe_omissions(workspace: Workspace) -> str:
    words, caveats = workspace.words.entries, []
    if rejected := int(words.decided(Decision.REJECTED).sum()):
        caveats.append(f"{counted(rejected, 'rejected word')} will get no new vector.")
    if missing := len(words) - words.with_vector - rejected:
        caveats.append(f"{counted(missing, 'word')} without a vector will be left out.")
    if outdated := words.count_stale(workspace.project.recipe):
        caveats.append(f"{counted(outdated, 'word')} came from earlier settings or sources.")
    return " ".join(caveats)


def _export_encoder(parent: QWidget, export: Callable[[Path], None], chosen: list[Path]) -> None:
    """Into the chosen folder if it is empty or an encoder's, and otherwise into a new one in it."""
    [folder] = chosen
    try:
        check_encoder_folder(folder)
    except FileError:
        names = ("encoder" if number == 1 else f"encoder {number}" for number in count(1))
        export(next(folder / name for name in names if not os.path.lexists(folder / name)))
        return
    if any(folder.glob("[!.]*")):
        question, risky = (
            f"{folder.name} holds an encoder.",
            {"Replace it": partial(export, folder)},
        )
        dialogs.ask(parent, question, "Do you want to replace it with the new one?", {}, risky)
    else:
        export(folder)
