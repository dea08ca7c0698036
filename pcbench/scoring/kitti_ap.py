"""The precision curves of KITTI's object devkit (October 2019), rule for rule."""

from typing import NamedTuple

import numpy as np

from pcbench.scoring.candidates import Candidates
from pcbench.types import Array

SLOTS = 41


class Difficulty(NamedTuple):
    """An object counts if it is taller than `pixels` and within both limits."""

    pixels: float
    occlusion: float
    truncation: float


DIFFICULTIES = {
    "easy": Difficulty(40, 0, 0.15),
    "moderate": Difficulty(25, 1, 0.3),
    "hard": Difficulty(25, 2, 0.5),
}


class Curve:
    """One class, view and difficulty, matched afresh at each of up to 41 score thresholds."""

    def __init__(
        self, among: Candidates, name: str, overlap: float, view: str, level: Difficulty
    ) -> None:
        from pcbench.kernels.matching import choose

        self._among, scores = among, among.found.scores
        own, visited = among.of_class(name)
        truncation, occlusion = among.truth.columns("truncation occlusion")
        self.counted = own & (among.truth.pixel_heights > level.pixels)
        self.counted &= (occlusion <= level.occlusion) & (truncation <= level.truncation)
        # A small detection of any type can use up an object, but is neither right nor wrong.
        small = np.abs(among.found.pixel_heights) < level.pixels
        regular = (among.found.types == name) & ~small

        truth, found, overlaps = among.above(overlap, view)
        self._liable = regular.copy()  # wrong unless matched
        self._liable[found[among.dont_care[truth]]] = False
        kept = visited[truth] & (regular | small)[found]
        truth, found, overlaps = truth[kept], found[kept], overlaps[kept]
        self._truth, self._found = truth, found
        self._right = self.counted[truth] & regular[found]

        first = choose(truth, found, scores[found], np.ones((1, len(truth)), bool))[0]
        self._thresholds = _thresholds(scores[found[first & self._right]], int(self.counted.sum()))
        allowed = scores[found] >= self._thresholds[:, None]
        self._taken = choose(truth, found, np.where(regular[found], overlaps, -1), allowed)

    def precision(self, oriented: bool = False) -> Array:
        """The 41 slots. If `oriented`, a hit counts by how well its viewing angle agrees."""
        among, hits = self._among, self._taken & self._right
        liable = np.sort(among.found.scores[self._liable])
        wrong = len(liable) - np.searchsorted(liable, self._thresholds)
        wrong -= np.count_nonzero(self._taken & self._liable[self._found], axis=1)
        credit = right = np.count_nonzero(hits, axis=1)
        if oriented:
            (true,), (said,) = among.truth.columns("alpha"), among.found.columns("alpha")
            credit = hits @ ((1 + np.cos(true[self._truth] - said[self._found])) / 2)
        return envelope(np.pad(credit / np.maximum(right + wrong, 1), (0, SLOTS - len(right))))

    def by_frame(self) -> tuple[Array, Array]:
        """Each frame's hits and false alarms `(F, 2, 41)`, and its counted objects `(F,)`."""
        among, frames = self._among, self._among.found_frame
        counts = np.zeros((among.frames, 2, SLOTS), np.uint16)
        for slot, (threshold, taken) in enumerate(zip(self._thresholds, self._taken, strict=True)):
            wrong = self._liable & (among.found.scores >= threshold)
            wrong[self._found[taken]] = False
            for kind, rows in enumerate((self._found[taken & self._right], wrong)):
                counts[:, kind, slot] = np.bincount(frames[rows], minlength=among.frames)
        return counts, np.bincount(among.truth_frame[self.counted], minlength=among.frames)


def envelope(precision: Array) -> Array:
    """Replace each value on the last axis by the greatest from it onwards."""
    return np.maximum.accumulate(precision[..., ::-1], axis=-1)[..., ::-1]


def averages(slots: Array) -> dict[int, float]:
    """The average precision in percent, by its number of recall positions."""
    return {40: 100 * float(slots[1:].mean()), 11: 100 * float(slots[::4].mean())}


def r40_of_counts(counts: Array, objects: Array) -> Array:
    """R40 from sums of `by_frame`, `(..., 2, 41)` and `(...)`, with the thresholds held fixed.

    It is the area under the curve at the measured recalls, which move when frames are resampled.
    """
    hits, wrong = np.moveaxis(counts, -2, 0)
    recall = np.maximum.accumulate(hits, axis=-1) / np.maximum(objects, 1)[..., None]
    return 100 * (np.diff(recall) * envelope(hits / np.maximum(hits + wrong, 1))[..., 1:]).sum(-1)


def _thresholds(scores: Array, objects: int) -> Array:
    """The scores nearest each 40th of recall. Rounding decides ties, so the sums keep this form."""
    chosen, recall = [], 0.0
    for rank, score in enumerate(np.sort(scores)[::-1].tolist(), 1):
        if rank == len(scores) or not (rank + 1) / objects - recall < recall - rank / objects:
            chosen.append(score)
            recall += 1 / (SLOTS - 1)
    return np.array(chosen, float)
