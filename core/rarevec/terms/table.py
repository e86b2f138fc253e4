"""Terms as records, for JSON and for spreadsheets."""

from collections.abc import Sequence
from pathlib import Path

from rarevec.files.spreadsheets import write_csv
from rarevec.files.writing import write_json
from rarevec.terms.term import Term

_FIELDS = (
    "term", "uses", "kind", "score", "written", "variants", "other_names", "headword", "definition",
    "definition_source",
)  # fmt: skip


def term_records(terms: Sequence[Term]) -> list[dict[str, object]]:
    """`term` is in lower case, unless these are of a language whose nouns have a capital."""
    has_true_case = any(
        word.istitle() and not word.isupper() for term in terms for word in term.text.split()
    )
    return [_record(term, term.text if has_true_case else term.text.lower()) for term in terms]


def _record(term: Term, name: str) -> dict[str, object]:
    values = name, term.uses, term.kind, round(term.score, 2), term.text
    names = term.variants, list(term.other_names), term.headword
    defined = term.definition, term.definition_source or None
    return dict(zip(_FIELDS, (*values, *names, *defined), strict=True))


def write_terms(terms: Sequence[Term], path: Path) -> None:
    """Write JSON if the name ends in `.json`, and otherwise CSV."""
    records = term_records(terms)
    if path.suffix.lower() == ".json":
        write_json(records, path)
    else:
        rows = (["; ".join(v) if isinstance(v, list) else v for v in r.values()] for r in records)
        write_csv(path, [name.replace("_", " ") for name in _FIELDS], rows)
