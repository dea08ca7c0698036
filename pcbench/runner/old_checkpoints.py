"""The files of `torch.save` before torch 1.6, which torch itself opens only by running their code.

They hold five pickles and then the storages. The pickles' opcodes are read here as mere data:
nothing that they name is imported or called.
"""

import math
import pickletools
from pathlib import Path
from typing import Any, BinaryIO, NamedTuple

import torch
from torch import Tensor

# The first pickle, of torch's magic number.
START = b"\x80\x02\x8a\x0al\xfc\x9cF\xf9 j\xa8P\x19."
STORAGES = {
    "torch FloatStorage": torch.float32,
    "torch DoubleStorage": torch.float64,
    "torch HalfStorage": torch.float16,
    "torch BFloat16Storage": torch.bfloat16,
    "torch LongStorage": torch.int64,
    "torch IntStorage": torch.int32,
    "torch ShortStorage": torch.int16,
    "torch CharStorage": torch.int8,
    "torch ByteStorage": torch.uint8,
    "torch BoolStorage": torch.bool,
}
LITERALS = "BININT BININT1 BININT2 LONG1 BINFLOAT BINUNICODE BINSTRING SHORT_BINSTRING NONE".split()  # noqa: SIM905


class _Name(NamedTuple):
    """A class or function that a pickle names."""

    text: str


def read(path: Path) -> Any:
    """The saved tensors, dicts and plain values. Other objects become None."""
    with path.open("rb") as file:
        reader = _Reader(file, path.stat().st_size)
        *_, content, keys = (reader.next_pickle() for _ in range(5))
        if sorted(keys) != sorted(reader.storages):
            raise ValueError("the list of storages is wrong")
        for storage in map(reader.storages.__getitem__, keys):
            count = int.from_bytes(file.read(8), "little")
            filled = file.readinto(storage.view(torch.uint8).numpy())
            if (count, filled) != (len(storage), storage.nbytes):
                raise ValueError("a storage is cut short")
    return content


class _Reader:
    def __init__(self, file: BinaryIO, size: int) -> None:
        self._file, self._unclaimed = file, size
        self.storages: dict[str, Tensor] = {}

    def next_pickle(self) -> Any:
        stack: list[Any] = []
        marks: list[int] = []
        memo: dict[Any, Any] = {}

        def taken(start: int) -> list[Any]:
            values, stack[start:] = stack[start:], []
            return values

        argument: Any
        for opcode, argument, _ in pickletools.genops(self._file):
            match name := opcode.name:
                case _ if name in LITERALS:
                    stack.append(argument)
                case "NEWTRUE" | "NEWFALSE":
                    stack.append(name == "NEWTRUE")
                case "EMPTY_DICT" | "EMPTY_LIST" | "EMPTY_TUPLE":
                    stack.append({} if name == "EMPTY_DICT" else [])
                case "GLOBAL":
                    stack.append(_Name(argument))
                case "MARK":
                    marks.append(len(stack))
                case "BINPUT" | "LONG_BINPUT":
                    memo[argument] = stack[-1]
                case "BINGET" | "LONG_BINGET":
                    stack.append(memo[argument])
                case "TUPLE" | "TUPLE1" | "TUPLE2" | "TUPLE3":
                    stack.append(taken(marks.pop() if name == "TUPLE" else -int(name[-1])))
                case "APPEND" | "APPENDS":
                    values = taken(marks.pop() if name == "APPENDS" else -1)
                    if isinstance(stack[-1], list):
                        stack[-1].extend(values)
                case "SETITEM" | "SETITEMS":
                    values = taken(marks.pop() if name == "SETITEMS" else -2)
                    if isinstance(stack[-1], dict):
                        pairs = zip(values[::2], values[1::2], strict=True)
                        stack[-1].update(pair for pair in pairs if isinstance(pair[0], str))
                case "REDUCE" | "NEWOBJ":
                    stack.append(_built(*taken(-2)))
                case "BINPERSID":
                    stack.append(self._storage(*stack.pop()))
                case "BUILD":
                    stack.pop()
                case "PROTO" | "STOP":
                    pass
                case _:
                    raise ValueError(f"the opcode {name} is not known")
        return stack.pop()

    def _storage(self, kind: str, *details: Any) -> Tensor | None:
        """Room for a storage, which the end of the file fills."""
        if kind != "storage":
            return None
        name, key, _device, count, view = details
        if key not in self.storages:
            self._unclaimed -= int(count) * STORAGES[name.text].itemsize
            if self._unclaimed < 0:
                raise ValueError("the storages are larger than the file")
            self.storages[key] = torch.empty(count, dtype=STORAGES[name.text])
        return self.storages[key][view[1] :] if view else self.storages[key]


def _built(maker: Any, arguments: Any) -> Any:
    match maker:
        case _Name("collections OrderedDict"):
            return dict(*arguments)
        case _Name("torch._utils _rebuild_parameter"):
            return arguments[0]
        case _Name("torch._utils _rebuild_tensor" | "torch._utils _rebuild_tensor_v2"):
            storage, offset, shape, strides = arguments[:4]
            if math.prod(map(int, shape)) > len(storage):
                raise ValueError("a tensor is larger than its storage")
            return storage.as_strided(shape, strides, storage.storage_offset() + offset)
    return None
