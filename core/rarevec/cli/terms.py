"""`rarevec terms` and `rarevec synonyms`."""

import json
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Annotated

from rich.cells import cell_len, set_cell_size
from typer import Argument, BadParameter, Option

import rarevec
from rarevec import GlossaryEntry, Monitor, OnlineOptions, ReadOptions, TermGlossary
from rarevec.cli.options import BaseFile, Json, reads_corpora
from rarevec.cli.outputs import check_file_out
from rarevec.cli.terminal import monitoring, show, tell
from rarevec.corpus.document import cite
from rarevec.errors import ChoiceError, FileError, counted
from rarevec.file_kinds import FileKind, identify
from rarevec.files.queries import read_queries
from rarevec.project.opening import open_project
from rarevec.project.synonyms import exported_groups, search_of
from rarevec.terms.glossary.entry import describe_entries
from rarevec.terms.glossary.files import check_glossary_name
from rarevec.terms.listing import corpus_search
from rarevec.terms.review import GroupStatus, describe_statuses
from rarevec.terms.synonyms import Reason
from rarevec.terms.table import term_records, write_terms
from rarevec.terms.term import Term
from rarevec.terms.trial import SynonymTrial, check_query, tally_queries, try_query

_TERMS_SHOWN = 40


@reads_corpora
def terms(
    corpus: Annotated[
        list[Path],
        Argument(metavar="CORPUS...|PROJECT", help="Files or folders of text, or one project."),
    ],
    with_known: Annotated[
        bool, Option("--all", help="Also list the key terms that the base knows.")
    ] = False,
    min_count: Annotated[
        int | None,
        Option(min=1, help="The fewest uses of a term.  [default: 1 to 3, by the corpus's size]"),
    ] = None,
    limit: Annotated[
        int | None,
        Option(min=0, help="Only so many terms.  [default: 40 as text, all in a table]"),
    ] = None,
    vectors: BaseFile = None,
    as_json: Json = False,
    out: Annotated[
        Path | None,
        Option("--out", "-o", help="Write a table (.csv, .json) or a glossary (.xlsx, .tbx)."),
    ] = None,
    is_glossary: Annotated[
        bool, Option("--glossary", help="Write a glossary's entries to a .csv file too.")
    ] = False,
    earlier: Annotated[
        Path | None,
        Option(metavar="FILE", help="An earlier glossary: keep its work, and mark what is new."),
    ] = None,
    *,
    options: ReadOptions,
) -> None:
    """List a corpus's terms that need a vector, or write its glossary.

    A term is a word, a phrase, a name or an abbreviation, with its variants. Those that the text
    introduces come first. A project gives its glossary, with your changes.
    """
    has_project = _is_project(corpus, options)
    if has_project and vectors:
        raise BadParameter("A project has its own base, so it takes no --vectors.")
    if (is_glossary or earlier) and not out:
        raise BadParameter("A glossary needs -o FILE: a .xlsx, .tbx or .csv file.")
    if out:
        is_glossary |= bool(earlier) or has_project or out.suffix.lower() in (".xlsx", ".tbx")
        if is_glossary:
            check_glossary_name(out)
        elif out.suffix.lower() not in (".csv", ".json"):
            raise FileError(out, "its name must end in .csv, .json, .xlsx or .tbx.")
        check_file_out(out, [vectors, earlier, *corpus])
    ranked, summary = list[Term](), ""
    with monitoring() as monitor:
        language = ReadOptions(language=options.language)
        imported = earlier and rarevec.read_glossary(earlier, options=language, monitor=monitor)
        if has_project:
            trusts = options.trust_pickle
            project = rarevec.Project.open(corpus[0], trust_pickle=trusts, monitor=monitor)
            glossary = project.glossary(monitor=monitor)
        elif is_glossary:
            glossary = rarevec.make_glossary(corpus, vectors, options=options, monitor=monitor)
        if out and is_glossary:
            summary = _write_glossary(glossary, out, limit, min_count, imported or [])
        if has_project:
            ranked = [term for term in glossary.terms if term.uses >= (min_count or 0)]
        elif as_json or not is_glossary:
            ranked = rarevec.find_terms(
                corpus,
                vectors,
                with_known=with_known,
                min_count=min_count,
                options=options,
                monitor=monitor,
            )
    if as_json:
        show(json.dumps(term_records(ranked[:limit])))
    elif not out:
        shown = ranked[: _TERMS_SHOWN if limit is None else limit]
        show("\n".join(_lines(shown)))
        if len(shown) < len(ranked):
            advice = "--json lists" if has_project else "-o FILE.csv writes"
            tell(f"These are {len(shown):,} of {len(ranked):,} terms. {advice} them all.")
    if is_glossary:
        tell(f"Wrote {out}: {summary}.")
    elif out:
        write_terms(ranked[:limit], out)
        tell(f"Wrote {counted(len(ranked[:limit]), 'term')} to {out}.")


def _is_project(inputs: Sequence[Path], options: ReadOptions) -> bool:
    has_project = any(identify(path, options=options) == FileKind.PROJECT for path in inputs)
    if has_project and len(inputs) > 1:
        raise BadParameter("Give either one project, or corpora.")
    return has_project


def _write_glossary(
    glossary: TermGlossary,
    out: Path,
    size: int | None,
    min_count: int | None,
    earlier: Sequence[GlossaryEntry],
) -> str:
    """Returns a summary. A project is not saved, so it stays as it is."""
    glossary.size = glossary.size if size is None else size
    glossary.min_count = min_count or glossary.min_count
    if earlier:
        glossary.compare_with(earlier)
    glossary.write(out)
    return describe_entries(glossary.entries)


@reads_corpora
def synonyms(
    inputs: Annotated[
        list[Path],
        Argument(metavar="CORPUS...|PROJECT", help="Files or folders of text, or one project."),
    ],
    out: Annotated[
        Path | None, Option("--out", "-o", help="The file to write: Solr's format, or .csv.")
    ] = None,
    log: Annotated[
        Path | None,
        Option(
            "--queries",
            metavar="FILE",
            help="Propose rules for those that find little: one on each line, or a search log.",
        ),
    ] = None,
    query_column: Annotated[
        str | None,
        Option(
            metavar="NAME",
            help="The column of that log.  [default: by its heading]",
        ),
    ] = None,
    tried: Annotated[
        list[str] | None,
        Option("--try", metavar="QUERY", help="Show its results without and with the rules."),
    ] = None,
    *,
    options: ReadOptions,
) -> None:
    """Write abbreviations, aliases and spelling variants as synonyms for a search engine.

    Aliases, and groups that might break a search, are held back as comments until you accept them.
    A project gives them as they were reviewed, with the accepted groups that are near in meaning.
    """
    if not out and not tried:
        raise BadParameter("Give -o FILE to write the synonyms, or --try QUERY to try them.")
    for query in tried or ():
        check_query(query)
    if out:
        check_file_out(out, [*inputs, log])
    has_project = _is_project(inputs, options)
    if query_column and not log:
        raise BadParameter("--query-column needs --queries FILE.")
    with monitoring() as monitor:
        queries = _read_log(log, query_column, options, monitor) if log else []
        if has_project:
            state = open_project(
                inputs[0], monitor, OnlineOptions(offline=True), trust_pickle=options.trust_pickle
            )
            if out:
                check_file_out(out, list(state.setup.files))
            groups = exported_groups(state, monitor, queries)
            open_search = partial(search_of, state.recipe)
        else:
            groups = rarevec.find_synonyms(
                inputs, queries=queries, options=options, monitor=monitor
            )
            open_search = partial(corpus_search, inputs, options)
        trials, tally = [], ""
        if tried or queries:
            search = open_search(monitor)
            trials = [(query, try_query(search, query, groups)) for query in tried or ()]
            tally = tally_queries(search, queries, groups, monitor)
        if out:
            rarevec.write_synonyms(groups, out)
    if trials:
        show("\n\n".join("\n".join(_trial_lines(*trial)) for trial in trials))
    if queries:
        rules = sum(listed.group.reason == Reason.QUERY for listed in groups)
        tell(f"Queries: {len(queries):,}. {tally} Proposed {counted(rules, 'rule')}, for review.")
    if not out:
        return
    statuses = describe_statuses(groups) if groups else "the text shows none"
    tell(f"Wrote {counted(len(groups), 'group')} to {out} ({statuses}).")
    if any(listed.status == GroupStatus.HELD_BACK for listed in groups):
        tell("Those that are held back might break a search. The file gives the reason for each.")


def _read_log(log: Path, column: str | None, options: ReadOptions, monitor: Monitor) -> list[str]:
    """`--text-column` is the corpus's, so a doubt about the log's column names its own flag."""
    try:
        return read_queries(log, replace(options, text_column=column), monitor)
    except ChoiceError as error:
        if (problem := error.details).settings != ("text_column",):
            raise
        raise ChoiceError(log, problem.text, "query_column", problem.choices) from error


def _trial_lines(query: str, trial: SynonymTrial) -> Iterator[str]:
    """A document that only the rules find has a plus, and a word that only they match brackets."""
    yield from (f"Query: {query}", trial.note)
    for heading, hits in zip(trial.headings, (trial.before, trial.after), strict=True):
        yield from ("", heading)
        for rank, hit in enumerate(hits, 1):
            yield f"{'+' if hit.is_added else ' '}{rank:3}. {cite(hit.title, hit.place)}"
            yield "      " + "".join(
                f"[{text}]" if why == "rule" else text for text, why in hit.parts
            )


def _lines(shown: Sequence[Term]) -> Iterator[str]:
    width = max(map(cell_len, ["Term", *(term.text for term in shown)]))
    yield f"{'Term':{width}}  Score     Uses  Kind          Also"
    for term in shown:
        also = "; ".join([*term.other_names, *term.variants])
        figures = f"{term.score:z7.2f}{term.uses:9,}"
        yield f"{set_cell_size(term.text, width)}{figures}  {term.kind:14}{also}".rstrip()
