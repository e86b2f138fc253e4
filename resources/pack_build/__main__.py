"""Build the language packs, in place of those in `rarevec_resources/packs`.

The work folder keeps what the encoders give, so that a second run takes minutes.
"""

import argparse
from collections.abc import Sequence
from pathlib import Path

import rarevec
from pack_build.coding import find_codes
from pack_build.dictionaries import read_translations
from pack_build.english import english_directions
from pack_build.fitting import fit_pack
from pack_build.graph import TranslationGraph
from pack_build.placing import guesses_for, place
from pack_build.vocabulary import make_vocabulary
from rarevec import Monitor
from rarevec.cli.terminal import monitoring
from rarevec.model.language_pack import LanguagePack, language_pack
from rarevec.model.packed import WordTable, save_pack
from rarevec.model.starter import pack_file
from rarevec.text.language import known_languages
from rarevec.vectors.arrays import unit


def build(pack: LanguagePack, graph: TranslationGraph, work: Path, monitor: Monitor) -> None:
    language, starter = pack.rules, rarevec.load_starter()
    vocabulary = make_vocabulary(pack, graph, starter.key_to_index.keys())
    meanings = graph.meanings(language.code, vocabulary.keys)
    english = english_directions(graph.english, meanings[vocabulary.is_coded], work, monitor)
    guesses = guesses_for(vocabulary, meanings, english, language, work, monitor)
    vectors = unit(starter.space(monitor).vector(place(vocabulary, meanings, english, guesses)))
    codes = find_codes(vectors, vocabulary.is_coded, monitor)
    table = WordTable(
        tuple(vocabulary.words),
        vocabulary.counts,
        vocabulary.lemmas,
        vocabulary.classes,
        vocabulary.sense_counts,
    )
    save_pack(pack_file(language.code), table, codes, fit_pack(table, codes, language, monitor))


def main(arguments: Sequence[str] | None = None) -> None:
    packed = [own.code for own in known_languages() if language_pack(own.code).is_packed]
    parser = argparse.ArgumentParser(prog="python -m pack_build", description=__doc__)
    parser.add_argument("senses", type=Path, help="the folder of the wordnets in STARTER.md")
    parser.add_argument("work", type=Path)
    parser.add_argument("--dictionaries", type=Path, default=Path("/usr/share/dictd"))
    parser.add_argument("--languages", nargs="+", choices=packed, default=packed)
    given = parser.parse_args(arguments)
    given.work.mkdir(parents=True, exist_ok=True)
    with monitoring() as monitor:
        graph = TranslationGraph(read_translations(given.dictionaries, given.senses, monitor))
        for code in given.languages:
            build(language_pack(code), graph, given.work, monitor)


if __name__ == "__main__":
    main()
