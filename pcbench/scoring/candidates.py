"""All the objects and detections of a split, and the pairs of them that could match."""

from collections.abc import Sequence

import numpy as np

from pcbench.data.objects import DONT_CARE, Objects
from pcbench.types import Array

VIEWS = "2d", "bev", "3d"
# Finding one of these is neither right nor wrong, unless it is a class of its own.
LOOKALIKES = {"car": "van", "pedestrian": "person_sitting"}


class Candidates:
    """`truth` and `found` hold the frames end to end, each in its file's order."""

    def __init__(
        self,
        frames: Sequence[tuple[Objects, Objects]],
        least_overlap: float,
        classes: Sequence[str],
    ) -> None:
        from pcbench.kernels.matching import overlapping_pairs

        self._lookalikes = {k: other for k, other in LOOKALIKES.items() if other not in classes}
        truths, founds = zip(*frames, strict=True)
        self.frames = len(frames)
        self.truth, self.found = Objects.joined(truths), Objects.joined(founds)
        self.truth_frame, self.found_frame = (
            np.repeat(np.arange(len(frames)), list(map(len, side))) for side in (truths, founds)
        )
        spans = np.searchsorted(self.found_frame, self.truth_frame[:, None] + [0, 1])
        self.dont_care = self.truth.types == DONT_CARE
        self._pairs = overlapping_pairs(
            _shapes(self.truth), _shapes(self.found), spans, self.dont_care, least_overlap
        )

    def above(self, overlap: float, view: str) -> tuple[Array, Array, Array]:
        """The truth, the detection and the overlap of each pair, in the order of the first two."""
        values = self._pairs[:, 2 + VIEWS.index(view)]
        truth, found = self._pairs[values > overlap, :2].T.astype(np.int64, order="C")
        return truth, found, values[values > overlap]

    def of_class(self, name: str) -> tuple[Array, Array]:
        """Which true objects are of the class, and which are of it or of its lookalike."""
        own = self.truth.types == name
        return own, own | (self.truth.types == self._lookalikes.get(name, name))


def _shapes(objects: Objects) -> tuple[Array, Array]:
    """The 2D boxes, and the 3D ones with the camera's x and z as the ground plane."""
    from pcbench.kernels.boxes import BOTTOM, TOP, prepared

    boxes = prepared(objects.columns("x z y l w h ry").T * [1, 1, 1, 1, 1, 1, -1])
    y, height = objects.columns("y h")
    boxes[:, BOTTOM], boxes[:, TOP] = y - height, y
    return objects.image_boxes, boxes
