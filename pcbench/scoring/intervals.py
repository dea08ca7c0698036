"""95% intervals."""

import numpy as np

from pcbench.types import Array

Z = 1.959963984540054


def wilson(hits: Array, trials: Array) -> Array:
    """The Wilson score interval of each proportion, as fractions `(..., 2)`."""
    centre = (hits + Z**2 / 2) / (trials + Z**2)
    half = Z * np.sqrt(hits * (trials - hits) / trials + Z**2 / 4) / (trials + Z**2)
    return np.stack([centre - half, centre + half], axis=-1).clip(0, 1)


def of_mean(values: Array, intervals: Array) -> Array:
    """The interval of a mean of independent estimates, from theirs (Zou's variance recovery)."""
    margins = np.sqrt(np.square(intervals - values[:, None]).sum(axis=0)) / len(values)
    return values.mean() + margins * [-1, 1]
