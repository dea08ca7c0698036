"""Which files make a sample, which samples make a scene, and which scenes make a split."""

import glob
import os
import re
from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping
from fnmatch import fnmatchcase
from pathlib import Path, PurePosixPath

from pcbench.data.formats import READERS
from pcbench.data.formats.text import content_lines
from pcbench.errors import blaming, require, some
from pcbench.files import key_of, read_text

CLOUD, LABELS = "cloud", "labels"
SPLITS = {
    word: split
    for split, words in {
        "train": "train training",
        "val": "val valid validation",
        "test": "test testing",
    }.items()
    for word in words.split()
}
LABEL_SUFFIXES = (".boxes", ".label", ".labels", ".seg")
# Beside a cloud of the same name, the later of these types holds its labels.
_EITHER = (".npy", ".csv", ".tsv", ".txt")
_NO_DATA = re.compile(r"(readme|licen[cs]e|classes|requirements)\b.*", re.IGNORECASE)

# A sample's files, by their roles.
Files = dict[str, Path]


def find_samples(
    root: Path, roles: Mapping[str, str], exclude: Collection[str]
) -> dict[str, Files]:
    """A sample's id is its files' relative stem, without the word that gives each its role.

    That word is a folder, a whole name, or the end of a name after `_`, `-` or `.`.
    """
    groups: dict[tuple[str, str], list[Path]] = defaultdict(list)
    suffixes = {*READERS, *LABEL_SUFFIXES * (LABELS in roles.values())}
    lists = set(split_lists(root).values())
    for name in sorted(glob.glob("**", root_dir=root, recursive=True)):  # noqa: PTH207
        relative, path = PurePosixPath(Path(name).as_posix()), root / name
        places = map(str, (relative, *relative.parents))
        unwanted = any(fnmatchcase(place, own.rstrip("/")) for place in places for own in exclude)
        unwanted |= path in lists or bool(_NO_DATA.fullmatch(path.name) and path.suffix == ".txt")
        if path.suffix.lower() in suffixes and not unwanted and not path.is_dir():
            sample, role = _role(relative, roles)
            groups[sample, LABELS if path.suffix.lower() in LABEL_SUFFIXES else role].append(path)
    require(groups, f"{root}: holds no point cloud; the types are {', '.join(READERS)}")
    samples: dict[str, Files] = defaultdict(dict)
    for (sample, role), paths in groups.items():
        paths.sort(
            key=lambda path: ("", *_EITHER).index(s) if (s := path.suffix.lower()) in _EITHER else 0
        )
        free = role == CLOUD and LABELS in roles.values() and (sample, LABELS) not in groups
        if free and len(paths) == 2 and paths[1].suffix.lower() in _EITHER:
            samples[sample][LABELS] = paths.pop()
        require(len(paths) == 1, f"{paths[-1]}: has the same name as {paths[0]}")
        samples[sample][role] = paths[0]
    return dict(sorted(samples.items()))


def _role(relative: PurePosixPath, roles: Mapping[str, str]) -> tuple[str, str]:
    """The last such word decides."""
    *folders, stem = relative.with_suffix("").parts
    words = [folder.lower() for folder in folders]
    kept = [folder for folder in folders if folder.lower() not in roles]
    start, end = re.split(r"[_.-](?=[^_.-]*$)", f"_{stem}")
    if end.lower() in roles:
        words, stem = [*words, end.lower()], start[1:]
    role = next((roles[word] for word in reversed(words) if word in roles), CLOUD)
    return "/".join(filter(None, (*kept, stem))) or "sample", role


def split_lists(root: Path) -> dict[str, Path]:
    """`train.txt` and the like at the top."""
    files = (path for path in sorted(root.iterdir()) if path.suffix.lower() == ".txt")
    return {SPLITS[path.stem.lower()]: path for path in files if path.stem.lower() in SPLITS}


def without_split(sample: str) -> list[str]:
    """The parts of an id, but for a folder that names a split."""
    *folders, name = sample.split("/")
    return [*(folder for folder in folders if folder.lower() not in SPLITS), name]


def given_splits(root: Path, samples: Mapping[str, Files]) -> dict[str, list[str]]:
    """The splits that lists or folders give. Lists may leave samples out; folders may not."""
    if lists := split_lists(root):
        return {split: _listed(path, root, samples) for split, path in lists.items()}
    splits = defaultdict(list)
    for sample in samples:
        words = (folder.lower() for folder in sample.split("/")[:-1])
        splits[next((SPLITS[word] for word in words if word in SPLITS), "")].append(sample)
    loose = splits.pop("", [])
    require(
        not (splits and loose),
        f"{root}: has {' and '.join(splits)} folders, but these are in none: {some(loose)}",
    )
    return dict(splits)


def _listed(path: Path, root: Path, samples: Mapping[str, Files]) -> list[str]:
    """A line is a sample's id, a file's path or name, or a folder of samples."""
    by_name: dict[str, set[str]] = defaultdict(set)
    for sample, files in samples.items():
        own = [PurePosixPath(file.relative_to(root).as_posix()) for file in files.values()]
        names = [sample, sample.rpartition("/")[2], *PurePosixPath(sample).parents[:-1]]
        for name in (*names, *own, *(file.name for file in own)):
            by_name[str(name).lower()].add(sample)
    with blaming(path):
        lines = content_lines(read_text(path).splitlines())[0]
        wanted = [str(PurePosixPath(own.strip(' \t",;').replace("\\", "/"))) for own in lines]
        absent = [name for name in wanted if name.lower() not in by_name]
        require(wanted and not absent, f"names what the folder lacks: {some(absent) or 'nothing'}")
    return sorted({sample for name in wanted for sample in by_name[name.lower()]})


def scenes_by_folder(samples: Iterable[str]) -> dict[str, str]:
    """Each sample's scene: the first folder that tells samples apart, or else itself."""
    parts = {sample: without_split(sample) for sample in samples}
    shared = len(os.path.commonprefix([own[:-1] for own in parts.values()]))  # noqa: RUF071
    return {sample: "/".join(own[: shared + 1]) for sample, own in parts.items()}


def held_out(scenes: Iterable[str], share: float, seed: int) -> list[str]:
    """A share of the scenes, but neither none nor all. More scenes displace few of them."""
    ordered = sorted(set(scenes), key=lambda scene: key_of(seed, scene))
    return ordered[: min(max(1, round(share * len(ordered))), len(ordered) - 1)]
