"""Where to put local units: the centres of k-means clusters."""

import numpy as np
from sklearn.cluster import KMeans

from .._checks import Array, Seed, check_seed


def cluster_centres(X: Array, count: int, random_state: Seed) -> Array:
    """Return `count` k-means centres, or the distinct rows if there are no more than that."""
    # Rounded, because k-means cannot part rows that differ only in their last digits.
    distinct, copies = np.unique(X.round(6), axis=0, return_counts=True)
    seed = int(check_seed("random_state", random_state).integers(2**31))
    if len(distinct) <= count:
        return distinct
    return KMeans(count, random_state=seed).fit(distinct, sample_weight=copies).cluster_centers_
