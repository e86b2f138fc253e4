"""The classes, lemmas, genders and capitals of a corpus's words, in a packed language.

The word table says what a word may be. Where nouns have capitals, the text says which it is.
"""

from collections import defaultdict
from collections.abc import Sequence

import numpy as np

from rarevec.contexts.indexed import IndexedCorpus
from rarevec.corpus.encoded import token_id
from rarevec.model.language_pack import Gender, WordClass, plain_forms
from rarevec.monitor import Monitor, part
from rarevec.terms.compounds import WordAnalyser
from rarevec.terms.habits import Habits, count_habits, inner_capitals
from rarevec.terms.reference import GeneralLanguage
from rarevec.text.language import DEFAULT_LANGUAGE, get_language
from rarevec.text.word_index import tracked
from rarevec.vectors.arrays import Doubles, Floats, Ids, Mask

_OF_THE_TABLE = 0.5
"""The uses that the table's classes count as, against the capitals in the text."""
_NUMBERED = 0.5
"""Share of a noun's uses before a number, above which it only refers to parts of the text."""
_FEWEST_NUMBERED = 5
"""Uses before a number, for that share to tell."""
_AFTER_ARTICLES = 0.15
"""Share of its uses, above which a word that no dictionary has is a common noun and no name."""
_IN_NAMES = 0.2
"""Share of an adjective's uses in prose with a capital, above which it may be in a name."""
_SURELY_A_NOUN = 0.7
"""Share of a word's uses."""
_SHORTEST_BY_ENDING = 4
"""Letters of a plain form for which only the ending speaks."""
_NOT_A_NOUN = "~"
"""Ends the key of a word that must not be grouped with a noun of the same lemma."""
_STAGE = "Finding lemmas"


class Grammar:
    """Each list and array has an entry for each id."""

    def __init__(
        self,
        corpus: IndexedCorpus,
        general: GeneralLanguage,
        analyser: WordAnalyser,
        monitor: Monitor,
    ) -> None:
        self._corpus, self._analyser, self.pack = corpus, analyser, analyser.pack
        self.words, self._general = corpus.words, general
        habits = count_habits(corpus, general.classes, self.pack.term_rules, part(monitor, 0.3))
        self.classes: Floats = general.classes
        """The share of a word's uses in each `WordClass`."""
        self.may_be_name: Mask = np.ones(len(self.words) + 1, bool)
        """Its capital may be that of a name. The last entry is for padding."""
        self.true_case: dict[str, str] = {}
        """How the words are written that have capitals, if the language capitalises its nouns."""
        if self.pack.capitalises_nouns:
            self.classes = self._classes_by_capitals(habits)
            self.may_be_name = np.append(self._find_names(habits), False)
            self.true_case = self._find_true_case(habits, part(monitor, 0.3))
        self.kinds: list[int] = self.classes.argmax(axis=1).tolist()
        self._is_noun = np.append(np.equal(self.kinds, WordClass.NOUN), False)
        self._is_noun[:-1] &= ~general.is_stop_word
        ids = tracked(range(len(self.words)), _STAGE, part(monitor, 0.4))
        self.lemmas = list(map(self._lemma, ids))
        self.keys = {
            word: key for at, word in enumerate(self.words) if (key := self._key(at)) != word
        }
        """What the forms of a word share, for those of which it is not the word itself."""
        self.says_little = self._find_empty_words(habits)
        """It is in no term, though the language's lists do not have this form."""
        self._gender_uses = self._pooled_by_head(habits.by_gender)

    def as_names(self, tokens: Ids, capitalised: Floats) -> Floats:
        """How far each row is a name, if it is `capitalised` in that share of its uses.

        Where all nouns have capitals, it needs an adjective with one, or must have no common noun.
        """
        if not self.pack.capitalises_nouns:
            return capitalised
        may_be, is_noun = self.may_be_name[tokens], self._is_noun[tokens]
        is_name = (may_be & ~is_noun).any(axis=1) | (may_be == is_noun).all(axis=1)
        return np.asarray(capitalised * (is_name & is_noun.any(axis=1)), np.float32)

    def cased(self, tokens: Sequence[int], *, is_name: bool) -> list[str]:
        """The words of a run. In a phrase, only a name gives capitals to more than its nouns."""
        ids = [at for at in tokens if at >= 0]
        cased = [self.true_case.get(self.words[at], self.words[at]) for at in ids]
        for place, at in enumerate(ids if len(ids) > 1 and self.pack.capitalises_nouns else ()):
            word = self.words[at]
            if cased[place][1:] == word[1:] and not self._general.is_stop_word[at]:
                if is_name:
                    cased[place] = _capitalised(word)
                elif not (self._is_noun[at] or "-" in word):
                    cased[place] = word
        return cased

    def is_form_of(self, word: str, at: int) -> bool:
        """Whether the text or the table has `word`, with the lemma of the id `at`."""
        if (other := token_id(self._corpus, word)) is not None:
            return self.lemmas[other] == self.lemmas[at]
        table = self._analyser.table
        rows = [self._analyser.analyse(own).row for own in (word, self.words[at])]
        is_listed = min(rows) >= 0 and word.endswith(table.words[rows[0]].lower())
        return is_listed and bool(table.lemmas[rows[0]] == table.lemmas[rows[1]])

    def gender(self, at: int) -> Gender | None:
        """By its suffix, or else by the articles before all the nouns with its last part."""
        genders = self.pack.term_rules.genders
        uses = self._gender_uses.get(self._last_part(at), np.zeros(len(genders)))
        best = [own for own, count in zip(genders, uses, strict=True) if count == uses.max()]
        if len(best) > 1:
            best = [own for own in best if self.lemmas[at].endswith(own.suffixes)]
        return best[0] if len(best) == 1 else None

    def _classes_by_capitals(self, habits: Habits) -> Floats:
        known = self._general.classes
        as_noun = habits.capitalised_in_prose - habits.before_a_capital
        telling = habits.in_prose - habits.before_a_capital
        nouns = (as_noun + _OF_THE_TABLE * known[:, WordClass.NOUN]) / (telling + _OF_THE_TABLE)
        others = known * (np.arange(len(WordClass)) != WordClass.NOUN)
        # In small letters, a dictionary's noun is some verb, and any other word may be a command.
        lacking = np.flatnonzero(~others.any(axis=1))
        kinds = np.where(self._general.is_listed[lacking], WordClass.VERB, WordClass.NOUN)
        others[lacking, kinds] = 1
        classes = others * ((1 - nouns) / others.sum(axis=1))[:, None]
        classes[:, WordClass.NOUN] += nouns
        return np.asarray(classes, np.float32)

    def _find_names(self, habits: Habits) -> Mask:
        """Nouns that no dictionary has and that take no article, and adjectives with capitals."""
        has_articles = habits.after_an_article > _AFTER_ARTICLES * self._corpus.distinct.counts
        genders = self.pack.term_rules.genders  # Many a name ends as some nouns do in one letter.
        suffixes = tuple(end for gender in genders for end in gender.suffixes if len(end) > 1)
        has_articles |= [word.endswith(suffixes) for word in self.words]
        found: Mask = np.where(
            self.classes.argmax(axis=1) == WordClass.NOUN,
            ~(self._general.is_listed | has_articles),
            (habits.capitalised_in_prose > _IN_NAMES * habits.in_prose)
            & ["-" not in word for word in self.words],  # Not "Unix-artig".
        )
        found[self._general.is_stop_word] = False
        return found

    def _find_true_case(self, habits: Habits, monitor: Monitor) -> dict[str, str]:
        """A heading in capitals does not decide how a dictionary's word is written."""
        general, uses = self._general, self._corpus.distinct.counts
        anywhere = habits.capitalised / np.maximum(uses, habits.capitalised).clip(0.01)
        usual = np.where(general.is_listed, general.classes[:, WordClass.NOUN], anywhere)
        shares = (habits.capitalised_in_prose + _OF_THE_TABLE * usual) / (
            habits.in_prose + _OF_THE_TABLE
        )
        ids = np.flatnonzero((shares >= 0.5) & ~general.is_stop_word).tolist()
        cased = {at: _capitalised(self.words[at]) for at in ids}
        for at, (written, share) in inner_capitals(self._corpus, monitor).items():
            is_usual = 2 * share > (anywhere[at] if at in cased else 1)
            is_heading = written.isupper() and general.is_listed[at] and not habits.in_prose[at]
            if is_usual and not (is_heading or general.is_stop_word[at]):
                cased[at] = written
        return {self.words[at]: cased[at] for at in sorted(cased) if cased[at] != self.words[at]}

    def _lemma(self, at: int) -> str:
        word = self.words[at]
        lemma, row, _ = self._analyser.analyse(word)
        if self._general.is_stop_word[at]:
            return word
        if row < 0:
            return self._plain_form_in_text(at) or lemma
        if self.kinds[at] == WordClass.NOUN and not self._is_nouns_lemma(at, lemma, row):
            return self._plain_form_in_text(at) or word
        return lemma

    def _is_nouns_lemma(self, at: int, lemma: str, row: int) -> bool:
        """The table has one lemma for a word, which may be that of a verb or an adjective."""
        word, table, plurals = self.words[at], self._analyser.table, self.pack.term_rules.plurals
        of_lemma = table.classes[table.lemmas[row]]
        if lemma == word:  # A plural may be spelled as an infinitive is.
            return not of_lemma[WordClass.VERB]
        if self.pack.capitalises_nouns:
            return bool(of_lemma.argmax() == WordClass.NOUN)
        # A feminine noun may be another thing than the masculine, as "calculatrice" is.
        is_feminine = lemma in plain_forms(word, self.pack.inflections[len(plurals) :])
        is_feminine &= lemma not in plain_forms(word, plurals)
        is_own_word = is_feminine and self.classes[at, WordClass.NOUN] > _SURELY_A_NOUN
        return not (is_own_word or of_lemma.argmax() == WordClass.VERB)

    def _plain_form_in_text(self, at: int) -> str | None:
        """The lemma of a shorter word of the text, of the same class, of which it may be a form."""
        word, is_noun = self.words[at], self.kinds[at] == WordClass.NOUN
        endings = self.pack.term_rules.plurals if is_noun else self.pack.inflections
        for plain in plain_forms(word, endings):
            other = token_id(self._corpus, plain) if len(plain) >= _SHORTEST_BY_ENDING else None
            if other is not None and (self.kinds[other] == WordClass.NOUN) == is_noun:
                return self._lemma(other) if len(plain) < len(word) else plain
        return None

    def _key(self, at: int) -> str:
        """So that the verb's "lebt" is not counted with the noun "Leben"."""
        kind = self.kinds[at]
        is_like_noun = kind == WordClass.ADJECTIVE and not self.pack.capitalises_nouns
        if kind == WordClass.NOUN or is_like_noun or self._general.is_stop_word[at]:
            return self.lemmas[at]
        lemma = token_id(self._corpus, self.lemmas[at])
        is_apart = lemma is not None and self.kinds[lemma] == WordClass.NOUN
        return self.lemmas[at] + _NOT_A_NOUN * is_apart

    def _find_empty_words(self, habits: Habits) -> Mask:
        """Forms of general words, English grammar words, and nouns such as that of "Table 3"."""
        general, english = self.pack.term_rules.general, get_language(DEFAULT_LANGUAGE).stop_words
        is_listed, numbers = self._general.is_listed, dict[str, int]()
        lemmas = np.array([numbers.setdefault(lemma, len(numbers)) for lemma in self.lemmas], int)
        numbered = np.bincount(lemmas, habits.before_a_number)[lemmas]
        uses = np.bincount(lemmas, self._corpus.distinct.counts)[lemmas]
        found: Mask = is_listed & (numbered >= np.maximum(_NUMBERED * uses, _FEWEST_NUMBERED))
        found |= np.array([lemma in general for lemma in self.lemmas], bool)
        found |= np.array([word in english for word in self.words], bool) & ~is_listed
        return found

    def _pooled_by_head(self, by_gender: Doubles) -> dict[str, Doubles]:
        """Only a noun's plain form counts, since a plural's article shows no gender."""
        uses = defaultdict[str, Doubles](lambda: np.zeros(len(by_gender)))
        for at in np.flatnonzero(by_gender.any(axis=0)).tolist():
            if self.kinds[at] == WordClass.NOUN and self.lemmas[at] == self.words[at]:
                uses[self._last_part(at)] += by_gender[:, at]
        return dict(uses)

    def _last_part(self, at: int) -> str:
        return self._analyser.last_part(self.lemmas[at])


def _capitalised(word: str) -> str:
    capitalised = word[0].upper() + word[1:]
    return capitalised if capitalised.lower() == word else word
