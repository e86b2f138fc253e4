"""The one dialog of every export. It asks what the file is for, and that chooses the formats."""

from collections.abc import Callable
from enum import StrEnum
from functools import partial
from pathlib import Path
from typing import NamedTuple

from PySide6.QtWidgets import QCheckBox, QFileDialog, QRadioButton, QWidget

from rarevec import VectorFormat
from rarevec.errors import counted
from rarevec.project.views import describe_omissions
from rarevec.retrieval.encoder import place_for_encoder
from rarevec_gui import dialogs
from rarevec_gui.state.workspace import Workspace
from rarevec_gui.widgets.controls import FormDialog, drop_down
from rarevec_gui.widgets.displays import Label
from rarevec_gui.widgets.layouts import boxed, column, form


class Purpose(StrEnum):
    GENSIM = "For gensim, R and most other tools: the vectors"
    SPACY = "For spaCy: the vectors"
    SYNONYMS = "For a search engine: the synonyms"
    ENCODER = "For search by meaning, or classifying: an encoder of whole texts"
    MAP = "For a map or clusters: the vectors of words or documents"
    GLOSSARY = "For colleagues and translators: the glossary"
    EVIDENCE = "For colleagues: the evidence for each vector"
    COMPARISON = "For colleagues: the table of the comparison"


class _Format(NamedTuple):
    name: str
    file: str
    help: str
    vectors: VectorFormat | None = None


_TEXT = _Format("word2vec text", "vectors.txt", "Nearly every tool reads it.", VectorFormat.TEXT)
_FOLDER = QFileDialog.FileMode.Directory
_TOO_EARLY = "It will be better if you adapt to the corpus first."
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
    Purpose.COMPARISON: [
        _Format("CSV", "comparison.csv", "For a spreadsheet, with intervals and examples."),
        _Format("JSON", "comparison.json", "For other programs."),
    ],
}


class ExportDialog(FormDialog):
    def __init__(self, parent: QWidget, workspace: Workspace, purpose: Purpose) -> None:
        self._owner, self._workspace = parent, workspace
        words, setup = workspace.words.entries, workspace.project.setup
        self.purposes = {purpose: QRadioButton(purpose) for purpose in Purpose}
        for own, needed in {
            Purpose.SYNONYMS: setup.recipe.texts or setup.synonyms,
            Purpose.ENCODER: setup.recipe.texts,
            Purpose.GLOSSARY: setup.recipe.texts,
            Purpose.EVIDENCE: words.with_vector or words.edits or words.inferences,
            Purpose.COMPARISON: workspace.comparison.result,
        }.items():
            self.purposes[own].setEnabled(bool(needed))
        parts = workspace.arrangement.parts()
        self._parts = [None, *parts.values()]
        self.part = drop_down("Words to export", [f"All that are listed ({words.with_vector:,})"])
        self.part.addItems([f"Only the {len(own):,} {name}" for name, own in parts.items()])
        self.format, self._help = drop_down("Format"), Label(role="muted")
        base, divided = len(workspace.base.vectors or ()), words.with_senses
        self.merged = QCheckBox(f"Also the base's {counted(base, 'word')}")
        self.senses = QCheckBox(f"Also the further senses of {counted(divided, 'word')}, as word#2")
        self._words = boxed(column(self.part, self.merged, self.senses))
        self._fields = form({"Format": column(self.format, self._help), "Words": self._words})
        self._fields.setContentsMargins(0, 12, 0, 0)
        self.caveats = Label(wrap=True)
        asking = Label("What is it for?", "section"), *self.purposes.values()
        content = [*asking, self._fields, self.caveats, None]
        super().__init__(parent, "Export", content, lambda: None, "Export…")
        # With room for all that any purpose shows, so that the buttons never move.
        self.setMinimumHeight(self.sizeHint().height() + self.fontMetrics().lineSpacing())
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
            self._purpose, formats = purpose, _FORMATS[purpose]
            lacks_documents = purpose == Purpose.MAP and not recipe.texts
            self.format.clear()
            self.format.addItems(
                [own.name for own in formats if own.vectors or not lacks_documents]
            )

    def _show_format(self, place: int) -> None:
        words, chosen = self._workspace.words, _FORMATS[self._purpose][max(place, 0)]
        self._help.setText(chosen.help)
        has_words = bool(chosen.vectors) or self._purpose == Purpose.EVIDENCE
        self._fields.setRowVisible(self._words, has_words)
        self.part.setEnabled(len(self._parts) > 1)
        self.merged.setVisible(bool(chosen.vectors))
        self.senses.setVisible(bool(chosen.vectors and words.entries.with_senses))
        if self._purpose in (Purpose.GLOSSARY, Purpose.COMPARISON):
            self.caveats.clear()
        elif words.lane.current:
            self.caveats.setText("Not all the words have their vectors yet.")
        elif has_words:
            self.caveats.setText(describe_omissions(words.entries, words.project.recipe))
        else:
            self.caveats.setText(_TOO_EARLY if words.can_adapt else "")

    def _choose_file(self) -> None:
        owner, exporter, place = self._owner, self._workspace.exporter, self.format.currentIndex()
        chosen, only = _FORMATS[self._purpose][place], self._parts[self.part.currentIndex()]
        if self._purpose == Purpose.ENCODER:
            then = partial(_export_encoder, owner, exporter.encoder)
            dialogs.choose_inputs(owner, "Choose where to put the encoder", _FOLDER, then)
            return
        exports: dict[Purpose, Callable[[Path], None]] = {
            Purpose.SYNONYMS: exporter.synonyms,
            Purpose.MAP: exporter.documents,
            Purpose.GLOSSARY: exporter.glossary,
            Purpose.EVIDENCE: partial(exporter.evidence, each_hit=place > 0, only=only),
            Purpose.COMPARISON: self._workspace.comparison.save,
        }
        if chosen.vectors:
            merged, senses = self.merged.isChecked(), self.senses.isChecked()
            export = partial(exporter.vectors, merged=merged, senses=senses, only=only)
            exports[self._purpose] = partial(export, vector_format=chosen.vectors)
        dialogs.choose_output(owner, chosen.file, exports[self._purpose], "Export")


def _export_encoder(parent: QWidget, export: Callable[[Path], None], chosen: list[Path]) -> None:
    if any((folder := place_for_encoder(chosen[0])).glob("[!.]*")):
        question, risky = "Do you want to replace it?", {"Replace it": partial(export, folder)}
        dialogs.ask(parent, f"{folder.name} holds an encoder.", question, {}, risky)
    else:
        export(folder)
