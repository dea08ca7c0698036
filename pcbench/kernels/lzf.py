"""LZF decompression, for compressed PCD files. The libraries that do it need a compiler."""

from pcbench.kernels.jit import kernel
from pcbench.types import Array


@kernel
def decompress(data: Array, out: Array) -> int:
    """Expand the bytes `data` into `out`. Return the length written, or -1 if `data` is damaged."""
    read = written = 0
    while read < len(data):
        control = int(data[read]) & 0xFF
        read += 1
        if control < 32:  # a run of literal bytes
            length = control + 1
            if read + length > len(data) or written + length > len(out):
                return -1
            for i in range(length):
                out[written + i] = data[read + i]
            read += length
        else:  # a copy of earlier output, which may overlap its target
            length = (control >> 5) + 2
            if read + (length == 9) >= len(data):
                return -1
            if length == 9:
                length += data[read]
                read += 1
            source = written - ((control & 31) << 8) - data[read] - 1
            read += 1
            if source < 0 or written + length > len(out):
                return -1
            for i in range(length):
                out[written + i] = out[source + i]
        written += length
    return written
