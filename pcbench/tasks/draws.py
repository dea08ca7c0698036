"""The order in which training meets its samples."""

from dataclasses import dataclass, field

from pcbench.data.dataset import Split
from pcbench.types import Array, Rng, Sample


@dataclass
class Draws:
    """An endless stream: one shuffled epoch after another, or else samples by their `shares`.

    `epoch`, `place` and the generator's state are all that it needs to carry on.
    """

    split: Split
    rng: Rng
    shares: Array | None = None  # in the order of the sorted ids
    epoch: list[int] = field(default_factory=list)
    place: int = 0

    def __post_init__(self) -> None:
        self._ids = sorted(self.split.ids)

    def __iter__(self) -> "Draws":
        return self

    def __next__(self) -> Sample:
        return self.split.read(self.next_id())

    def next_id(self) -> str:
        """Draw a sample without reading it."""
        if self.place == len(self.epoch):
            rng, count, shares = self.rng, len(self._ids), self.shares
            rows = rng.permutation(count) if shares is None else rng.choice(count, count, p=shares)
            self.epoch, self.place = rows.tolist(), 0
        self.place += 1
        return self._ids[self.epoch[self.place - 1]]
