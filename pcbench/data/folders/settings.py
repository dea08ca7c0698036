"""A folder's `dataset.yaml`. What it leaves unsaid is found from the files, and then kept."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from typing import Any, Literal, Self

from pcbench.data.augment import Axis
from pcbench.data.labels import label_key
from pcbench.errors import require, some, unknown
from pcbench.schema import typed

Units = Literal["m", "cm", "mm", "ft", "in"]
METRES = {"m": 1, "cm": 0.01, "mm": 0.001, "ft": 0.3048, "in": 0.0254}
MOST_CLASSES = 255
# What a checkpoint holds a folder to, so that its weights are fed as they were in training.
LEARNT = ("classes", "ignore", "ranges", "scale", "grid", "fov")


@dataclass(frozen=True, kw_only=True)
class Settings:
    """Labels are text here, as `label_key` writes them."""

    classes: dict[str, str] = field(default_factory=dict)  # by label; several may share a name
    ignore: list[str] = field(default_factory=list)
    label: str = ""  # the field that holds the labels
    fields: dict[str, list[str]] = field(default_factory=dict)  # by input; none turns it off
    ranges: dict[str, list[float]] = field(default_factory=dict)  # of colour and intensity
    columns: list[str] = field(default_factory=list)  # of files that have no header
    units: Units = "m"
    up: Axis = "z"
    exclude: list[str] = field(default_factory=list)
    seed: int = 0
    test_share: float = 0.2
    fov: list[float] | None = None  # marks the scans of a spinning LiDAR
    overlap: float = 0.5  # that a detection needs
    scale: float | None = None  # of completion's shapes; 0 leaves them where they are
    grid: float | None = None  # of compression, in the files' units

    def __post_init__(self) -> None:
        for name in self.fields.keys() - (inputs := {"colour": 3, "intensity": 1, "normals": 3}):
            raise unknown("key of fields", name, inputs)
        for name, sources in self.fields.items():
            require(len(sources) in (0, 1, inputs[name]), f"fields.{name} has too many or too few")
        for name, bounds in self.ranges.items():
            require(
                name in ("colour", "intensity"), f"ranges takes colour and intensity, not {name}"
            )
            require(len(bounds) == 2 and bounds[0] < bounds[1], f"ranges.{name} is [low, high]")
        require(0 < self.test_share < 1, "test_share must be above 0 and below 1")
        require(0 < self.overlap < 1, "overlap must be above 0 and below 1")
        require((self.scale or 0) >= 0, "scale must not be negative")
        require(self.grid is None or self.grid > 0, "grid must be positive")

    @classmethod
    def of(cls, document: Mapping[str, Any]) -> Self:
        """From YAML, where classes may be a list, numbered from 0, and a lone value needs none."""
        values = {key: value for key, value in document.items() if value is not None}
        if isinstance(names := values.get("classes"), list):
            values["classes"] = dict(enumerate(names))
        if isinstance(names := values.get("classes"), dict):
            values["classes"] = {label_key(label): str(name) for label, name in names.items()}
        if isinstance(sources := values.get("fields"), dict):
            values["fields"] = {_british(name): _list(own) for name, own in sources.items()}
        if isinstance(bounds := values.get("ranges"), dict):
            values["ranges"] = {_british(name): own for name, own in bounds.items()}
        values["ignore"] = list(map(label_key, _list(values.get("ignore"))))
        return typed(cls, values | {"exclude": _list(values.get("exclude"))})

    @property
    def metres(self) -> float:
        return METRES[self.units]

    @property
    def names(self) -> list[str]:
        return list(dict.fromkeys(self.classes.values()))

    def index(self, label: str) -> int | None:
        """The class of a label, which may also be the class's name; None if it is ignored."""
        if label in self.ignore or (label not in self.classes and is_void(label)):
            return None
        by_label = {label_key(name): name for name in self.names} | self.classes
        known = some([f"{own} ({name})" for own, name in self.classes.items()], 30)
        require(label in by_label, f"the label {label} is neither ignored nor among {known}")
        return self.names.index(by_label[label])

    def classes_for(self, labels: Iterable[str], names: Mapping[str, str]) -> dict[str, str]:
        """Its own classes, or else one for each of these labels, under its name if it has one."""
        kept = {label for label in labels if label not in self.ignore and not is_void(label)}
        ordered = sorted(kept, key=lambda label: (len(label) * label.isdigit(), label))
        classes = self.classes or {label: names.get(label, label) for label in ordered}
        require(classes, "no label is left once the ignored ones are taken away")
        return classes


def is_void(label: str) -> bool:
    """Negative and missing labels are ignored unless a class claims them."""
    return label in ("", "nan") or (label[0] == "-" and label[1:].isdigit())


def _list(value: Any) -> list[Any]:
    return value if isinstance(value, list) else [] if value is None or value is False else [value]


def _british(name: str) -> str:
    return "colour" if name == "color" else name
