"""`pcbench new method`: a copy of a task's starter under the user's name, and its card."""

import re
from pathlib import Path

from pcbench.catalog.cards import all_cards
from pcbench.catalog.sources import package_folder
from pcbench.catalog.tasks import find_task
from pcbench.errors import blaming, require
from pcbench.files import read_text

CARD = """\
name: "{name}"
runs:
  {task}:
    code: {source}:{kind}
    args: {{}}  # the constructor's, which model.KEY=VALUE overrides
    # lr: 0.001  # its learning rate, if not the task's
"""


def write_starter(name: str, task: str, folder: Path) -> tuple[Path, Path]:
    """Write `NAME.py` and `NAME.yaml`, and return their paths."""
    task = find_task(task).id
    valid = re.fullmatch(r"[A-Za-z][\w-]{0,60}", name, re.ASCII)
    require(
        valid, f"'{name}' cannot be a name: begin with a letter, and use letters, digits, - and _"
    )
    require(
        name not in all_cards(), f"the id '{name}' is taken by a surveyed method; choose another"
    )
    source, card = folder / f"{name.replace('-', '_')}.py", folder / f"{name}.yaml"
    for path in (source, card):
        require(not path.exists(), f"{path} exists, and is not overwritten")
    starter = package_folder("pcbench") / "methods" / "starters" / f"{task.replace('-', '_')}.py"
    text = read_text(starter)
    kind = "".join(word[:1].upper() + word[1:] for word in re.split(r"[-_]", name))
    kind += "Method" * bool(re.search(rf"\b{kind}\b", text) or kind in ("None", "True", "False"))
    with blaming(folder):
        folder.mkdir(parents=True, exist_ok=True)
        source.write_text(text.replace("Starter", kind), encoding="utf-8")
        card.write_text(CARD.format(name=name, task=task, source=source.name, kind=kind))
    return source, card
