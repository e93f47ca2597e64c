"""Word clusters from the teacher's vectors: they let a rare word borrow the weights of its kind."""

from collections.abc import Mapping

import numpy as np

from srl_spark.linear.symbols import symbol
from srl_spark.text.lexicon import build_lexicon
from srl_spark.training.cache import cached, digest

_DIMENSIONS = 96


def build_clusters(vectors: Mapping[str, np.ndarray], sizes: tuple[int, int]) -> dict[str, np.ndarray]:
    words = sorted(vectors)
    if len(words) <= max(*sizes, _DIMENSIONS):
        return build_lexicon({}, len(sizes))
    points = np.stack([vectors[word] for word in words])
    numbers = cached(f"clusters-{digest(words, points.shape, sizes)}", lambda: cluster_points(points, sizes))
    return build_lexicon(dict(zip(map(symbol, words), numbers.tolist(), strict=True)), len(sizes))


def cluster_points(points: np.ndarray, sizes: tuple[int, int]) -> np.ndarray:
    from sklearn.cluster import KMeans
    from sklearn.decomposition import PCA
    from sklearn.preprocessing import normalize

    points = normalize(PCA(_DIMENSIONS, random_state=0).fit_transform(normalize(points)))
    return np.stack([KMeans(size, max_iter=30, random_state=0).fit_predict(points) + 1 for size in sizes], axis=1)
