"""The compiled loops that count runs of words. The callers allocate, which halves the compiling.

`slots` is a hash table of row numbers, from `empty_slots`.
"""

import numpy as np

from rarevec.contexts.kernels import first_slot, mixed
from rarevec.terms.tally import (
    AS_NAME,
    CASE_TELLS,
    DISTINCT,
    IN_A_TITLE,
    IN_CAPITALS,
    LONGEST,
    MARGIN,
    MOST_WORDS,
    OPENS,
    PROSE_REACH,
    USES,
    WHOLE,
    Tally,
    WordFacts,
)
from rarevec.text.marks import APOSTROPHE, CAPITAL, CAPITALS, PAUSE, SENTENCE_START
from rarevec.vectors.arrays import Bytes, Floats, Hashes, Ids
from rarevec.vectors.compiled import hot_kernel, inlined

_BASE = np.uint64(0x9E3779B97F4A7C15)
_LINE_END = ord("\n")


@hot_kernel
def hash_lines(text: Bytes, keys: Hashes, shifts: Hashes) -> None:
    """Fill in `WordFacts.keys`, from zeros, and `shifts`, from ones, for each line of `text`."""
    line = 0
    for byte in text:
        if byte == _LINE_END:
            line += 1
        else:
            keys[line] = keys[line] * _BASE + np.uint64(byte)
            shifts[line] *= _BASE


@hot_kernel
def count_runs(
    ids: Ids, marks: Bytes, weights: Floats, facts: WordFacts, slots: Ids, tally: Tally
) -> int:
    """Add up the runs that begin between the margins. Returns the number of rows that are used."""
    rows = 0
    for start in range(MARGIN, len(ids) - MARGIN):
        if not facts.is_content[ids[start]]:
            continue
        opens = 1.0 if marks[start] & PAUSE else 1.0 - facts.modifies[ids[start - 1]]
        key = form = np.uint64(0)
        words, apostrophes, has_capitals = 0, 0, True
        capitals = OPENS if marks[start] & SENTENCE_START else 0
        for end in range(start, start + LONGEST):
            token, following = ids[end], ids[end + 1]
            key = key * facts.shifts[token] + facts.keys[token]
            form = mixed(form + np.uint64(token + 1))
            has_capitals &= marks[end] & CAPITAL != 0 or facts.is_link[token]
            if marks[end] & CAPITAL:
                capitals |= 1 << (end - start)
            is_joined = not marks[end + 1] & PAUSE
            if facts.is_content[token]:
                words += 1
                is_whole = has_capitals and _is_whole_name(ids, marks, facts, start, end)
                case = capitals | IN_A_TITLE if has_capitals and not is_whole else capitals
                slot = _slot_of(form, apostrophes, case, slots, tally)
                row = rows if slots[slot] < 0 else slots[slot]
                if row == rows:
                    slots[slot] = row
                    rows += 1
                    tally.keys[row], tally.forms[row] = key, form
                    tally.apostrophes[row], tally.capitals[row] = apostrophes, case
                    for at in range(LONGEST):
                        tally.tokens[row, at] = ids[start + at] if start + at <= end else -1
                weight = weights[start] if weights[start] < weights[end] else weights[end]
                closes = 1.0 - facts.continues[following] if is_joined else 1.0
                tally.sums[row, USES] += 1
                tally.sums[row, DISTINCT] += weight
                tally.sums[row, WHOLE] += weight * opens * closes
                if marks[start] & CAPITALS:
                    tally.sums[row, IN_CAPITALS] += weight
                if marks[end] & CAPITALS or not marks[end] & SENTENCE_START:
                    tally.sums[row, CASE_TELLS] += weight
                    if is_whole or (has_capitals and start == end):
                        tally.sums[row, AS_NAME] += weight
            goes_on = is_joined and (facts.is_content[following] or facts.is_link[following])
            if words == MOST_WORDS or not goes_on:
                break
            if marks[end] & APOSTROPHE:
                apostrophes |= 1 << (end - start)
    return rows


@inlined
def _slot_of(
    form: np.uint64, apostrophes: int, capitals: int, slots: Ids, tally: Tally
) -> np.int64:
    """That of the form's row, or else a free one."""
    slot = first_slot(form, slots)
    while slots[slot] >= 0:
        row = slots[slot]
        has_marks = tally.apostrophes[row] == apostrophes and tally.capitals[row] == capitals
        if tally.forms[row] == form and has_marks:
            break
        slot = (slot + 1) & (len(slots) - 1)
    return slot


@inlined
def _is_whole_name(ids: Ids, marks: Bytes, facts: WordFacts, start: int, end: int) -> bool:
    """Whether a run with capitals is neither a part of a longer name nor a heading."""
    if (
        facts.may_be_name[ids[start - 1]]
        and marks[start - 1] & CAPITAL
        and not marks[start] & PAUSE
    ):
        return False
    if facts.may_be_name[ids[end + 1]] and marks[end + 1] & (CAPITAL | PAUSE) == CAPITAL:
        return False
    for at in range(start - PROSE_REACH, end + PROSE_REACH + 1):
        if facts.is_stop_word[ids[at]] and not (marks[at] & CAPITAL or facts.is_link[ids[at]]):
            return True
    return not facts.is_ordinary[ids[end]]
