"""A paragraph on how a result was made, for the methods section of a paper."""

from collections.abc import Sequence
from importlib.metadata import version

from rarevec.comparison.grouped import GroupedText
from rarevec.comparison.intervals import LEVEL, RESAMPLES
from rarevec.comparison.result import FALSE_DISCOVERY_RATE, WordDifference
from rarevec.comparison.settings import ComparisonSettings
from rarevec.comparison.space import REACH, ContextSpace
from rarevec.comparison.trends import CHANGE_LEVEL, WordTrend
from rarevec.errors import counted
from rarevec.model.language_pack import language_pack
from rarevec.model.model import Model

_REFERENCES = {
    "Benjamini and Hochberg 1995": "Benjamini, Y., and Y. Hochberg (1995). Controlling the false "
    "discovery rate. Journal of the Royal Statistical Society B 57(1), 289–300.",
    "Chen and Qin 2010": "Chen, S. X., and Y.-L. Qin (2010). A two-sample test for high-"
    "dimensional data with applications to gene-set testing. Annals of Statistics 38(2), 808–835.",
    "Efron and Tibshirani 1993": "Efron, B., and R. J. Tibshirani (1993). An Introduction to the "
    "Bootstrap. Chapman and Hall.",
    "Levy, Goldberg and Dagan 2015": "Levy, O., Y. Goldberg and I. Dagan (2015). Improving "
    "distributional similarity with lessons learned from word embeddings. TACL 3, 211–225.",
    "Lijffijt et al. 2016": "Lijffijt, J., T. Nevalainen, T. Säily, P. Papapetrou, K. Puolamäki "
    "and H. Mannila (2016). Significance testing of word frequencies in corpora. Digital "
    "Scholarship in the Humanities 31(2), 374–397.",
    "Rodriguez, Spirling and Stewart 2023": "Rodriguez, P. L., A. Spirling and B. M. Stewart "
    "(2023). Embedding regression: models for context-specific description and inference. "
    "American Political Science Review 117(4), 1255–1274.",
    "Simes 1986": "Simes, R. J. (1986). An improved Bonferroni procedure for multiple tests of "
    "significance. Biometrika 73(3), 751–754.",
}


def trend_method(
    grouped: GroupedText,
    tokens: Sequence[int],
    space: ContextSpace,
    base: Model | None,
    settings: ComparisonSettings,
    words: Sequence[WordTrend],
) -> str:
    documents, names = grouped.documents, grouped.names
    sizes = f"{min(documents):,} to " * (min(documents) < max(documents))
    together = [
        f"“{word.term}” as {', '.join(word.forms)}"
        for word in words
        if word.forms and list(word.forms) != [word.term]
    ]
    near = [name for word in words for name in word.nearness]
    measures = ["frequency", *["nearness"] * bool(near), *["shares"] * any(w.senses for w in words)]
    sentences = [
        f"We followed {_quoted(settings.words)} through {counted(len(names), 'group')} of "
        f"{grouped.text.name} with RareVec {version('rarevec')}.",
        _describe_groups(grouped, settings),
        f"The groups, from {names[0]} to {names[-1]}, have {sizes}"
        f"{counted(max(documents), 'document')} each, and {counted(sum(documents), 'document')} "
        f"with {sum(tokens):,} running words in all.",
        "Frequency is the number of uses per million running words, ignoring case"
        + (f"; we counted {'; '.join(together)}." if together else ", of each word as typed."),
        _describe_space(grouped, space, base),
        "A group's neighbours of a word are the words whose contexts in the whole corpus are most "
        "like the word's in that group.",
        f"Nearness to {_quoted(list(dict.fromkeys(near)))} is the cosine between a group's mean "
        "vector and the whole corpus's mean vector of that word, where the length of the group's "
        "mean is estimated from all groups and corrected for sampling noise." * bool(near),
        "Senses were found once, by clustering the uses in the whole corpus, and each use was "
        "assigned to one." * any(word.senses for word in words),
        f"The {LEVEL:.0%} intervals of {_and(measures)} take their variance from {RESAMPLES:,} "
        "bootstrap samples of each group's documents (Efron and Tibshirani 1993), moderated "
        "towards the variation among the documents of all groups; they are gamma intervals for "
        "counts"
        + ", t intervals for nearness" * bool(near)
        + ", Wilson intervals for shares" * any(word.senses for word in words)
        + ".",
        _describe_cuts(grouped.units.are_cut),
        "Changes of use were located by binary segmentation, with a two-sample test on the "
        "documents' mean vectors (Chen and Qin 2010) after removing the shift that a group's words "
        f"share, at a level of {CHANGE_LEVEL:.0%} for each word over all boundaries (Simes 1986).",
    ]
    return _with_references(sentences)


def comparison_method(
    grouped: GroupedText,
    tokens: Sequence[int],
    space: ContextSpace,
    base: Model | None,
    settings: ComparisonSettings,
    words: Sequence[WordDifference],
) -> str:
    first, second = (
        f"“{name}” ({counted(documents, 'document')}, {size:,} running words)"
        for name, documents, size in zip(grouped.names, grouped.documents, tokens, strict=True)
    )
    source = f" in {grouped.text.name}" if grouped.groups.column else ""
    sentences = [
        f"We compared {first} with {second}{source}, using RareVec {version('rarevec')}.",
        _describe_groups(grouped, settings),
        f"Frequency was compared for the {len(words):,} words and phrases with at least "
        f"{settings.min_count:,} uses on one side"
        + f", or that we chose ({_quoted(settings.words)})"
        * bool(settings.words)
        + ", by a score test whose variance comes from the documents, since uses cluster in them "
        "(Lijffijt et al. 2016).",
        f"The effect size is the binary logarithm of the ratio of the rates, with a {LEVEL:.0%} "
        "interval that allows for the same clustering; no use counts as half a use.",
        _describe_cuts(grouped.units.are_cut),
        _describe_space(grouped, space, base),
        f"For the {sum(not word.reason for word in words):,} that both sides use so often, the "
        "score of meaning is the share of the sides' mean vectors that they do not have in common, "
        "less sampling noise and the shift that all words share, weighted by the word's uses and "
        "its senses in a dictionary, if there is one.",
        "It was tested on the mean vectors of documents, or of stretches of long ones (Chen and "
        "Qin 2010).",
        f"Each of the two families of tests was held to a false discovery rate of "
        f"{FALSE_DISCOVERY_RATE:.0%} (Benjamini and Hochberg 1995).",
    ]
    return _with_references(sentences)


def _describe_groups(grouped: GroupedText, settings: ComparisonSettings) -> str:
    column, (width, where) = grouped.groups.column, (settings.grouping.bin, settings.grouping.where)
    bins = f", by {width}" if isinstance(width, str) else f", in bins of {width}" * bool(width)
    said = [f"Documents were grouped by “{column}”{bins}."] * bool(column)
    return " ".join(said + [f"Only those with {_and(where)} were counted."] * bool(where))


def _describe_cuts(are_cut: Sequence[bool]) -> str:
    if not any(are_cut):
        return ""
    groups = counted(sum(are_cut), "group")
    return f"In {groups} with fewer than three documents, parts of the text stood in for documents."


def _describe_space(grouped: GroupedText, space: ContextSpace, base: Model | None) -> str:
    text, pack, joined = grouped.text, language_pack(grouped.text.files.language), ""
    if base is not None:
        given = f"pretrained vectors of {len(base):,} words"
        starter = f"RareVec's {pack.rules.name} starter model"
        joined = f", joined with {starter if pack.is_starter(base) else given}"
    return (
        f"Each use is represented by the vectors of up to {REACH} words on each side of it, as in "
        "embedding regression (Rodriguez, Spirling and Stewart 2023) but with no learned "
        f"transformation. Those vectors ({space.dimensions} dimensions) come from one SVD of the "
        f"positive pointwise mutual information in all {text.tokens:,} running words (Levy, "
        f"Goldberg and Dagan 2015){joined}."
    )


def _with_references(sentences: Sequence[str]) -> str:
    text = " ".join(filter(None, sentences))
    cited = (reference for key, reference in _REFERENCES.items() if key in text)
    return "\n".join([text, "", *cited])


def _quoted(words: Sequence[str]) -> str:
    return _and([f"“{word}”" for word in words])


def _and(items: Sequence[str]) -> str:
    return " and ".join(filter(None, [", ".join(items[:-1]), *items[-1:]]))
