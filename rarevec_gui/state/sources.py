"""Choosing the sources other than corpora, the lexicon, and how online sources are asked."""

import secrets
from contextlib import suppress
from dataclasses import replace
from functools import partial
from pathlib import Path

from rarevec import OnlineOptions, ReadOptions, SettingError
from rarevec.project.inputs import DEFAULT_SOURCES, Input, InputKind
from rarevec.search.choosing import open_service
from rarevec_gui.state.preferences import Preferences
from rarevec_gui.state.project import QtProject

_SERVICES = ("wikipedia", "wiktionary", "europepmc", "baidu")
USUAL_SOURCES = tuple(
    replace(each, is_used=False)
    for each in (*DEFAULT_SOURCES, *(Input(InputKind.ONLINE, name) for name in _SERVICES))
)
"""These are always offered, and are unticked in a project that does not name them."""


class Sources:
    def __init__(self, project: QtProject, preferences: Preferences) -> None:
        self._project = project
        self._preferences = preferences
        self.lane = project.new_lane()
        with suppress(SettingError):
            project.change_recipe(online=OnlineOptions(contact=preferences.text("contact")))

    @property
    def offered(self) -> list[Input]:
        recipe = self._project.recipe
        named = {each.key: each for each in (*USUAL_SOURCES, *recipe.sources)}.values()
        others = (each for each in named if each not in recipe.corpora)
        return sorted(others, key=lambda each: each.kind == InputKind.ONLINE)

    @property
    def online(self) -> OnlineOptions:
        return self._project.recipe.online

    def set_online(self, online: OnlineOptions) -> None:
        """Asking afresh makes every result that came from an online source out of date."""
        recipe = self._project.recipe
        if online.refresh and not recipe.online.refresh:
            recipe = recipe.with_each_service(partial(replace, content=secrets.token_hex(8)))
        self._preferences.put("contact", online.contact)  # It is personal, so not the project's.
        self._project.change(recipe=replace(recipe, online=online))

    def add_online(self, name: str) -> None:
        """Raises `SettingError` or `SourceError` for a wrong address. Nothing is sent."""
        source = Input(InputKind.ONLINE, name)
        source.require_no_password()
        open_service(name, self._project.recipe.settings.language, self.online)
        self.use(source, True)

    def add_file(self, path: Path, options: ReadOptions) -> None:
        """Search a ZIM file; make a table the lexicon; do both with MeSH or Cilin."""
        examine = partial(Input.reference_work, path, ReadOptions(encoding=options.encoding))
        self.lane.submit(f"Reading {path.name}", examine, self._add_examined)

    def use(self, source: Input, is_used: bool) -> None:
        recipe = self._project.recipe
        source = replace(recipe.find(source.key) or source, is_used=is_used)
        self._project.change(recipe=recipe.with_source(source))

    def remove(self, source: Input) -> None:
        self._project.change(recipe=self._project.recipe.without_source(source.key))

    def use_lexicon(self, name: str | None) -> None:
        """`name` is as `open_lexicon` takes it, or `None` to follow the language."""
        recipe, lexicon = self._project.recipe, None
        if name:
            known = (each for each in (*recipe.sources, recipe.lexicon) if each and each.path)
            lexicon = next((each for each in known if str(each.path) == name), None)
            lexicon = lexicon or Input.lexicon(name, ReadOptions())
        self._project.change_recipe(lexicon=lexicon)

    def _add_examined(self, source: Input) -> None:
        recipe = self._project.recipe.with_source(source)
        lexicon = recipe.lexicon if source.kind == InputKind.ZIM else source
        self._project.change(recipe=replace(recipe, lexicon=lexicon))
