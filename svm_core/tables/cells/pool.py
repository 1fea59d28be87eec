"""The texts of a file's cells, each with a number that stands for it."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from itertools import compress, count, islice

import numpy as np

from svm_core.arrays import Floats
from svm_core.errors import InputError
from svm_core.tables.cells.numbers import number
from svm_core.tables.table import Texts

BATCH = 100_000
_SHORT = 4  # A number of this many letters may be a code or a class.


class TextPool:
    """Equal words and short numbers share an id, and "" is 0.

    Measurements seldom repeat, and a Python string for each would take ten times the file. So
    texts move to an array a batch at a time, after which a long number may get a second id.
    """

    def __init__(self) -> None:
        self._id_of: defaultdict[str, int] = defaultdict(count(1).__next__, {"": 0})
        self._n_stored = 0  # Of the keys, which are in the order of their ids.
        self._texts: list[Texts] = []
        self._numbers: list[Floats] = []

    def ids(self, cells: Iterable[str]) -> Iterator[int]:
        if len(self._id_of) > self._n_stored + BATCH:
            self._store()
        return map(self._id_of.__getitem__, cells)

    def finished(self) -> tuple[Texts, Floats]:
        """By id: the text, and the number that it spells with a decimal point, or NaN."""
        self._store()
        self._id_of.clear()
        texts, self._texts = np.concatenate(self._texts), []
        numbers, self._numbers = np.concatenate(self._numbers), []
        return texts, numbers

    def _store(self) -> None:
        fresh = list(islice(self._id_of, self._n_stored, None))
        try:
            texts = np.array(fresh, np.dtypes.StringDType())
        except UnicodeError:
            raise InputError("The file has a character that is not valid Unicode.") from None
        numbers = np.fromiter(map(number, fresh), float, len(fresh))
        is_measurement = np.isfinite(numbers) & (np.strings.str_len(texts) > _SHORT)
        for text in compress(fresh, is_measurement.tolist()):
            del self._id_of[text]
        self._n_stored = len(self._id_of)
        self._texts.append(texts)
        self._numbers.append(numbers)
