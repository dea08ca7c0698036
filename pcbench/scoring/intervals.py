"""95% intervals."""

from itertools import compress

import numpy as np

from pcbench.data.transforms import rng_for
from pcbench.types import Array

Z = 1.959963984540054
RESAMPLES, FEWEST_TO_RESAMPLE = 1000, 8
MOST_GROUPS = 1000


def wilson(hits: Array | np.integer, trials: Array | np.integer) -> Array:
    """The Wilson score interval of each proportion, as fractions `(..., 2)`."""
    centre = (hits + Z**2 / 2) / (trials + Z**2)
    half = Z * np.sqrt(hits * (trials - hits) / trials + Z**2 / 4) / (trials + Z**2)
    return np.stack([centre - half, centre + half], axis=-1).clip(0, 1)


def of_mean(values: Array, intervals: Array) -> Array:
    """The interval of a mean of independent estimates, from theirs (Zou's variance recovery)."""
    margins = np.sqrt(np.square(intervals - values[:, None]).sum(axis=0)) / len(values)
    return values.mean() + margins * [-1, 1]


def resampled_sums(*counts: Array, name: int = 0) -> list[Array]:
    """Sum each array `(samples, ...)` over the same bootstrap draws, into `(RESAMPLES, ...)`.

    Calls with different names draw independently.
    """
    samples = len(counts[0])
    rng = rng_for("resample", *[name] * bool(name))
    draws = rng.multinomial(samples, [1 / samples] * samples, RESAMPLES)
    return [np.tensordot(draws.astype(float), part.astype(float), 1) for part in counts]


def of_means(values: dict[str, Array], groups: Array | None = None) -> dict[str, list[float]]:
    """Bootstrap intervals of per-sample values' means, or of the mean of their groups' means.

    A NaN is a sample without a value.
    """
    table = np.column_stack(list(values.values()))
    if len(table) < FEWEST_TO_RESAMPLE:
        return {}
    parts = [table] if groups is None else [table[groups == name] for name in np.unique(groups)]
    draws = [
        np.ma.divide(*resampled_sums(np.nan_to_num(part), ~np.isnan(part), name=i))
        for i, part in enumerate(parts)
    ]
    means = np.ma.stack(draws).mean(0).filled(np.nan).T
    known = ~np.isnan(means).any(1)
    return dict(compress(zip(values, middle(means).round(6).tolist(), strict=True), known))


def sums_without(values: Array) -> Array:
    """The jackknife's sums of `(samples, ...)`: each leaves out one sample.

    Beyond 1,000 samples each leaves out a run of neighbours, which are often alike.
    """
    count = min(len(values), MOST_GROUPS)
    groups = np.add.reduceat(values, np.arange(count) * len(values) // count, dtype=float)
    return groups.sum(0) - groups


def means_without(values: Array, groups: Array | None = None) -> Array:
    """The jackknife's means of the finite values, or of their groups' means."""
    labels = np.zeros(len(values)) if groups is None else groups
    members = (labels[:, None] == np.unique(labels)) & np.isfinite(values)[:, None]
    totals, counts = sums_without(np.where(members, values[:, None], 0)), sums_without(members)
    return (totals / counts.clip(1)).sum(1) / np.count_nonzero(counts, axis=1).clip(1)


def middle(values: Array) -> Array:
    """The bounds `(..., 2)` of the middle 95% of `values (..., RESAMPLES)`."""
    return np.sort(values)[..., [RESAMPLES // 40, -RESAMPLES // 40 - 1]]
