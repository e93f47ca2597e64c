"""Which model a row should go to."""

import numpy as np
import pyarrow as pa

ENGLISH, CHINESE, FOREIGN, NO_LETTERS = range(4)


def detect_languages(texts: pa.Array) -> np.ndarray:
    """`texts` is a valid `large_string` array without nulls."""
    return np.full(len(texts), ENGLISH)
