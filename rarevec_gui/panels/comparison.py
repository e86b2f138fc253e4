"""The Compare page: following words through groups, or comparing two sides."""

from collections.abc import Callable, Iterable, Mapping
from functools import cached_property, partial

from PySide6.QtWidgets import QCheckBox

from rarevec import WordTrends
from rarevec.files.word_lists import distinct_words, split_typed_words
from rarevec_gui.commands import Commands
from rarevec_gui.panels.differences import ComparisonView, DifferencesView, TrendsView
from rarevec_gui.state.workspace import Workspace
from rarevec_gui.widgets.controls import Button, Chooser, Entry, drop_down
from rarevec_gui.widgets.displays import Label, described, redraw_on
from rarevec_gui.widgets.layouts import OrPlaceholder, Watched, boxed, column, row

_KINDS = ("Follow words", "Two sides")
_BINS = {"none": "", **{name: name for name in ("day", "month", "1", "5", "10", "25", "100")}}
_NARROWEST_BOX = 70
_WIDEST_LIST = 700
_PURPOSE = (
    "Follow words through periods or other groups, with their frequency, neighbours and senses. "
    "Or see which words two sides use differently."
)
_WORDS_HELP = "Put commas between them. gun|firearm counts two as one, and gun* all that begin so."
_WHERE_HELP = "Such as party=Green, party!=Green|Liberal or year>=1980. Put ; between conditions."


class ComparisonPanel(Watched):
    def __init__(self, workspace: Workspace, commands: Commands) -> None:
        super().__init__()
        self._model = model = workspace.comparison
        self.kept = _chooser("Kept comparisons", lambda at: model.reopen(model.kept[int(at)]), 48)
        self.forget = Button("Forget", model.forget, "Take this comparison out of the project")
        self.kind = drop_down("What to do", _KINDS)
        self.table = _chooser("Corpus", lambda name: model.choose(table=name, by=None, bin=None))
        self.column = _chooser("Column of the groups", lambda by: model.choose(by=by, bin=None), 9)
        self.bin = Chooser("Bins", "A bin's width. For dates, in years", editable=True, letters=4)
        self.where = Entry("Conditions on rows", "Only rows such as year>=1980", _WHERE_HELP)
        self.groups = [
            _chooser(name, partial(model.choose_group, side))
            for side, name in enumerate(("First side", "Second side"))
        ]
        self.words = Entry("Words", "", _WORDS_HELP)
        self.near = Entry("Words to measure nearness to", "Other words (optional)", _WORDS_HELP)
        self.forms = described(
            QCheckBox("All forms"), "All forms", "Count plurals and the like too"
        )
        self.compare = Button("Compare", self._run, primary=True)
        self.find_word = Entry("Find a compared word", "Find a word")
        self._entries = {"where": self.where, "words": self.words, "near": self.near}
        self._shown = model.chosen
        self._of_table = boxed(row(Label("by"), self.column, Label("in bins of"), self.bin))
        self._of_near = boxed(row(Label("near"), self.near))
        self._of_sides = boxed(row(self.groups[0], Label("against"), self.groups[1]))
        self._adding = (
            Button("Add files…", commands.add_corpus),
            Button("Add a folder…", commands.add_folder),
        )
        self._content = column()
        self._body = OrPlaceholder(self._content, *self._adding)
        rows = (
            row(Label("Compare", "title"), None, self.kept, self.forget),
            row(self.kind, self.table, self._of_table, self.where, grow=self.where),
            row(
                self._of_sides, self.words, self._of_near, self.forms, self.compare, grow=self.words
            ),
        )
        self.setLayout(column(*rows, self._body, grow=self._body))
        self.first_box = self.words
        self.near.setMinimumWidth(220)
        self.kind.activated.connect(lambda at: model.choose(follows_words=not at, groups=()))
        self.bin.chosen.connect(lambda width: model.choose(bin=width))
        self.forms.clicked.connect(lambda is_on: model.choose(forms=is_on, **self._typed()))
        self.where.editingFinished.connect(lambda: model.choose(where=self._typed()["where"]))
        for entry in self._entries.values():
            entry.returnPressed.connect(self._run)
        self.watched.connect(model.listing.watch)
        redraw_on(self._draw, model.changed)

    @cached_property
    def trends(self) -> TrendsView:
        """Built for the first result, so that the window starts without it."""
        return TrendsView(self._model, self._content)

    @cached_property
    def results(self) -> DifferencesView:
        return DifferencesView(self._model, self._content, self.find_word)

    def _typed(self) -> dict[str, tuple[str, ...]]:
        return {
            "where": tuple(distinct_words(self.where.text().split(";"))),
            "words": tuple(split_typed_words(self.words.text())),
            "near": tuple(split_typed_words(self.near.text())),
        }

    def _run(self) -> None:
        self._model.choose(**self._typed())
        self._model.run()

    def _draw(self) -> None:
        model, result, is_running = self._model, self._model.result, self._model.is_running
        self._draw_choices()
        self.compare.setEnabled(bool(model.corpora))
        for button in self._adding:
            button.setVisible(not (is_running or model.groups.names[1:]))
        if result:
            shown = self.trends if isinstance(result, WordTrends) else self.results
            for view in self.findChildren(ComparisonView):
                view.setVisible(view is shown)
            shown.show_result(result)  # type: ignore[arg-type]
            self._body.show_content()
        elif is_running:
            self._body.show_advice("Comparing…", "The first time takes longest. You can cancel.")
        else:
            self._body.show_advice(model.obstacle or "Press Compare.", _PURPOSE)

    def _draw_choices(self) -> None:
        model, asked, follows = self._model, self._model.asked, self._model.follows_words
        (columns, grouping, names, *_), labels = model.groups, model.corpora
        for name, entry in self._entries.items():  # What is half typed stays.
            if (words := getattr(model.chosen, name)) != getattr(self._shown, name):
                entry.setText(("; " if name == "where" else ", ").join(words))
        self._shown = model.chosen
        self.kind.setCurrentIndex(not follows)
        self.forms.setChecked(model.chosen.forms)
        hints = "Add words or phrases (optional)", "Words or phrases, with commas between"
        self.words.setPlaceholderText(hints[follows])
        self._of_near.setVisible(follows)
        self._of_sides.setVisible(not follows)
        self._of_table.setVisible(bool(model.table and columns))
        whole = {"Each corpus is a group": ""} if len(labels) > 1 else {}
        _offer(self.table, model.table, whole | _named(labels), "No corpus yet")
        _offer(self.column, grouping.by, _named(columns), "Column…")
        self.bin.show_value(str(grouping.bin or ""), _BINS)
        sides = [*(asked.settings.grouping.groups if model.table else asked.corpora), None, None]
        rest = {"All other rows": None} if model.table and len(names) > 2 else {}
        _offer(self.groups[0], sides[0], _named(names), "Group")
        _offer(self.groups[1], sides[1], rest | _named(names), "Group")
        kept = {
            f"{len(model.kept) - at}. {one.title}": str(at) for at, one in enumerate(model.kept)
        }
        at = str(model.kept.index(asked)) if asked in model.kept else None
        _offer(self.kept, at, kept, "Kept comparisons")
        self.forget.setEnabled(at is not None)


def _chooser(name: str, choose: Callable[[str], object], letters: int = 16) -> Chooser:
    box = Chooser(name, name, letters=letters)
    box.setMinimumWidth(_NARROWEST_BOX)  # Several in a row must not widen the window.
    box.chosen.connect(choose)
    return box


def _named(names: Iterable[str]) -> dict[str, str | None]:
    return {name: name for name in names}


def _offer(box: Chooser, value: str | None, values: Mapping[str, str | None], prompt: str) -> None:
    box.setEnabled(bool(values))
    box.show_value(value, values if value in values.values() else {prompt: value, **values})
    box.view().setMinimumWidth(min(box.view().sizeHintForColumn(0) + 30, _WIDEST_LIST))
