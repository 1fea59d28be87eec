"""Rows of text cells, stored compactly, and the columns cut from them."""

from array import array
from collections.abc import Iterable, Sequence

import numpy as np

from svm_core.errors import InputError
from svm_core.tables.cells import Kind, kind_of_text, read_numbers
from svm_core.tables.limits import check_shape
from svm_core.tables.table import Column, Ints
from svm_core.tables.text import fold, quoted, tidy

Row = tuple[int, Sequence[str]]  # The 1-based number in the file, and the cells.


class Grid:
    """The non-blank rows of a file. Each distinct text is stored and parsed once."""

    def __init__(self, rows: Iterable[Row], delimiter: str = "") -> None:
        ids = {"": 0}
        flat, numbers, lengths = array("i"), array("i"), array("i")
        width = 0
        for row_number, cells in rows:
            if "".join(cells).strip():
                width = max(width, len(cells))
                check_shape(len(numbers) + 1, width)
                flat.extend([ids.setdefault(cell, len(ids)) for cell in cells])
                numbers.append(row_number)
                lengths.append(len(cells))
        self.texts = list(ids)
        self.rows: Ints = np.array(numbers, dtype=np.int32)
        self.lengths: Ints = np.array(lengths, dtype=np.int32)
        self.ids: Ints = np.zeros((len(numbers), width), dtype=np.int32)  # Indices into texts.
        self.ids[np.arange(width) < self.lengths[:, None]] = flat

        self.values, ambiguous = read_numbers(self.texts, delimiter)
        if ambiguous:
            row, column = np.argwhere(self.ids == ambiguous[0])[0]
            raise InputError(
                f"Row {self.rows[row]}, column {column + 1}: the comma in "
                f"{quoted(self.texts[ambiguous[0]])} could mark decimals or thousands. "
                "Save the numbers with decimal points and no thousands separators."
            )
        kinds = np.full(len(self.texts), Kind.NUMBER, dtype=np.int8)
        for index in np.flatnonzero(np.isnan(self.values)):
            kinds[index] = kind_of_text(self.texts[index])
        self.kinds = kinds[self.ids]

    def drop_rows(self, count: int) -> None:
        self.rows, self.lengths = self.rows[count:], self.lengths[count:]
        self.ids, self.kinds = self.ids[count:], self.kinds[count:]

    def cells(self, row: int) -> list[str]:
        return [self.texts[index] for index in self.ids[row, : self.lengths[row]]]

    def column(self, name: str | None, index: int, rows: slice = slice(None)) -> Column:
        ids, kinds = self.ids[rows, index], self.kinds[rows, index]
        is_word = kinds == Kind.WORD
        if (kinds == Kind.NUMBER).sum() <= is_word.sum():
            is_word |= kinds == Kind.DASH
        if not is_word.any():
            return Column.of_numbers(name, self.values[ids])
        distinct, inverse, counts = np.unique(ids[is_word], return_inverse=True, return_counts=True)
        spellings = _usual_spellings([tidy(self.texts[i]) for i in distinct], counts.tolist())
        code_of = {word: code for code, word in enumerate(sorted(set(spellings)))}
        codes = np.full(len(ids), -1, dtype=np.int32)
        codes[is_word] = np.array([code_of[word] for word in spellings])[inverse]
        return Column(name, self.values[ids], tuple(code_of), codes)


def _usual_spellings(words: list[str], counts: list[int]) -> list[str]:
    """Yes and YES are one class, unless case is all that tells classes apart (AA, Aa, aa)."""
    keys = [fold(word) for word in words]
    commonest = {key: word for _, key, word in sorted(zip(counts, keys, words, strict=True))}
    return [commonest[key] for key in keys] if len(commonest) > 1 else words
