"""ScanObjectNN (Uy et al. 2019): the HDF5 files of its main split."""

from collections.abc import Sequence
from pathlib import Path

from pcbench.data.dataset import Dataset, Split
from pcbench.data.shapes import cached_shapes, hdf5_shapes


class ScanObjectNN(Dataset):
    """One variant. Files with and without background share names, so the folder must say which."""

    def __init__(self, root: Path, classes: Sequence[str], folder: str, file: str) -> None:
        super().__init__(root, classes)
        self._folder = root if root.resolve().name == folder else root / folder
        self._file = file

    def _path(self, split: str) -> Path:
        return self._folder / f"{'training' if split == 'train' else split}_{self._file}"

    def holds(self, split: str) -> bool:
        return self._path(split).is_file()

    def split(self, name: str) -> Split:
        labels = list(range(len(self.classes)))
        return cached_shapes(hdf5_shapes(self._path(name), labels), [self._path(name)], labels)
