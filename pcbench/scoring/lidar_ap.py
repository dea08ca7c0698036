"""Average precision with no camera: every object counts, at every recall."""

import numpy as np

from pcbench.scoring.candidates import Candidates
from pcbench.scoring.kitti_ap import envelope


def all_point_ap(among: Candidates, name: str, overlap: float, view: str) -> float | None:
    """The area under the interpolated precision curve, in percent; None without any object.

    From the highest score down, a detection takes the free object that it overlaps most. One
    that can take only a lookalike is dropped. Equal scores enter the curve together.
    """
    from pcbench.kernels.matching import choose

    own, visited = among.of_class(name)
    if not own.any():
        return None
    scores, judged = among.found.scores, among.found.types == name
    truth, found, overlaps = among.above(overlap, view)
    kept = np.flatnonzero(visited[truth] & judged[found])
    kept = kept[np.lexsort((found[kept], -scores[found[kept]]))]
    truth, found = truth[kept], found[kept]
    taken = choose(found, truth, overlaps[kept] + own[truth], np.ones((1, len(kept)), bool))[0]
    judged[found[taken & ~own[truth]]] = False
    levels, hits = np.unique(-scores[found[taken & own[truth]]], return_counts=True)
    detections = np.searchsorted(np.sort(-scores[judged]), levels, side="right")
    return 100 * float(hits @ envelope(hits.cumsum() / detections)) / int(own.sum())
