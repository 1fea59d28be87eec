"""Rows of text cells, stored compactly, and the columns cut from them."""

from array import array
from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Sequence

import numpy as np

from svm_core.tables.cells.numbers import Kind, kind_of_text, read_numbers
from svm_core.tables.cells.pool import TextPool
from svm_core.tables.limits import Limits
from svm_core.tables.table import NO_HINTS, Codes, Column, Hints, Spelling
from svm_core.tables.text import tidy, word_key

Row = tuple[int, Sequence[str]]  # The 1-based number in the file, and the cells.

SPARE_ROWS = 100  # For titles, a header and notes, which the limits do not count.
_CODE_LETTERS = 2


class Grid:
    """The non-blank rows of a file. A cell is an index into `texts`."""

    def __init__(
        self, rows: Iterable[Row], limits: Limits, delimiter: str = "", hints: Hints = NO_HINTS
    ) -> None:
        self.delimiter, self.hints = delimiter, hints
        pool = TextPool()
        flat, numbers, lengths, blank = array("i"), array("i"), array("i"), array("i")
        width = room = 0
        for row_number, cells in rows:
            if not "".join(cells).strip():
                if len(cells) > 1 or width == 1:
                    blank.append(row_number)
                continue
            if len(cells) > width or len(numbers) >= room:
                width = max(width, len(cells))
                limits.check_shape(len(numbers) + 1 - SPARE_ROWS, width)
                room = limits.most_rows(width)
            flat.extend(pool.ids(cells))
            numbers.append(row_number)
            lengths.append(len(cells))
        self.texts, as_points = pool.finished()
        self.rows: Codes = np.array(numbers, dtype=np.int32)
        self.blank_rows: Codes = np.array(blank, dtype=np.int32)  # They have only separators.
        self.lengths: Codes = np.array(lengths, dtype=np.int32)
        self.ids: Codes = np.zeros((len(numbers), width), dtype=np.int32)  # Indices into texts.
        self.ids[np.arange(width) < self.lengths[:, None]] = flat

        self.numbers = read_numbers(
            self.texts, as_points, self.ids, self.rows, delimiter, hints.decimal
        )
        self.values = self.numbers.values
        kinds = np.full(len(self.texts), Kind.NUMBER, dtype=np.int8)
        for index in np.flatnonzero(np.isnan(self.values)):
            kinds[index] = kind_of_text(self.texts[index])
        self.kinds = kinds[self.ids]

    def drop_rows(self, count: int) -> None:
        self.rows, self.lengths = self.rows[count:], self.lengths[count:]
        self.ids, self.kinds = self.ids[count:], self.kinds[count:]

    def cells(self, row: int) -> list[str]:
        return [self.texts[index] for index in self.ids[row, : self.lengths[row]]]

    def column(
        self,
        name: str | None,
        index: int,
        rows: slice = slice(None),
        gaps: Collection[str] | None = None,
    ) -> Column:
        """Where the format says which texts are `gaps`, "NA" is a word and case counts."""
        ids, kinds = self.ids[rows, index], self.kinds[rows, index]
        numbers, spelling = self.values[ids], Spelling(self.texts, ids)
        is_word = kinds == Kind.WORD
        if gaps is not None:
            absent = [i for i in np.unique(ids).tolist() if tidy(self.texts[i]) in gaps]
            is_word = (kinds != Kind.NUMBER) & ~np.isin(ids, absent)
        elif (kinds == Kind.NUMBER).sum() <= is_word.sum():
            is_word |= kinds == Kind.DASH
        if not is_word.any():
            return Column.of_numbers(name, numbers, spelling)
        distinct, inverse, counts = np.unique(ids[is_word], return_inverse=True, return_counts=True)
        typed = [tidy(self.texts[i]) for i in distinct.tolist()]
        usual = _usual_spellings(typed, counts.tolist()) if gaps is None else {}
        words = [usual.get(word, word) for word in typed]
        code_of = {word: code for code, word in enumerate(sorted(set(words)))}
        codes = np.full(len(ids), -1, dtype=np.int32)
        codes[is_word] = np.array([code_of[word] for word in words])[inverse]
        return Column(name, numbers, tuple(code_of), codes, spelling, tuple(usual.items()))


def _usual_spellings(words: list[str], counts: list[int]) -> dict[str, str]:
    """The words that are another, typed differently: YES is Yes, but a grade "a" is not "A"."""
    variants: defaultdict[str, Counter[str]] = defaultdict(Counter)
    for word, times in zip(words, counts, strict=True):
        variants[word_key(word)][word] += times
    if len(variants) == 1:  # Case is all that tells them apart: AA, Aa, aa.
        return {}
    usual = {}
    for uses in (uses for uses in variants.values() if len(uses) > 1):
        commonest = max(uses, key=lambda word: (uses[word], word))
        is_code = len(commonest) <= _CODE_LETTERS or not all(map(_is_plainly_cased, uses))
        for word in sorted(uses.keys() - {commonest}):
            is_stray = uses[word] == 1 or 3 * uses[word] < uses[commonest]
            if is_stray or not is_code:
                usual[word] = commonest
    return usual


def _is_plainly_cased(word: str) -> bool:
    return word in (word.lower(), word.upper(), word.title(), word.capitalize())
