"""Facts about words, compiled into a model so that labelling needs no dictionary files."""

from collections.abc import Mapping, Sequence

import numpy as np

from srl_spark.linear.index import Index, find, tabulate
from srl_spark.linear.jit import compiled


class Lexicon:
    """Fills consecutive columns from the entry for another column's value; zeros where there is none."""

    def __init__(self, arrays: Mapping[str, np.ndarray], key: int, first_column: int) -> None:
        self._index, self._rows = Index.of(arrays), arrays["rows"]
        self._key, self._first_column = int(key), int(first_column)

    def fill(self, columns: np.ndarray) -> None:
        _fill(self._index, self._rows, self._key, self._first_column, columns)


def build_lexicon(entries: Mapping[int, Sequence[int]], width: int) -> dict[str, np.ndarray]:
    """Values are from 1 to 65,535."""
    rows = np.array([[*values, *[0] * width][:width] for values in entries.values()], np.uint16)
    return tabulate(np.array(list(entries), np.int64), rows.reshape(-1, width))


@compiled
def _fill(index: Index, rows: np.ndarray, key: int, first_column: int, columns: np.ndarray) -> None:
    for token in range(len(columns)):
        slot = find(index, columns[token, key])
        for place in range(rows.shape[1]):
            columns[token, first_column + place] = rows[slot, place]
