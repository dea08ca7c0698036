"""Parsing rows of plain decimals, several times faster than NumPy's general reader."""

from pcbench.kernels.jit import kernel
from pcbench.types import Array

# With no more digits than this, one division gives the correctly rounded value.
MAX_DIGITS = 15
NEWLINE, MINUS, POINT, ZERO = b"\n-.0"


@kernel
def parse_lines(text: Array, table: Array, starts: Array, regular: Array) -> None:
    """Parse each line of the bytes `text`, which end in a newline, into a row of `table`.

    `starts` gets each line's offset. `regular` says whether the line held just that many plain
    decimals between spaces or tabs; the caller looks at the others itself.
    """
    position = 0
    for line in range(len(table)):
        starts[line], column, plain = position, 0, True
        while text[position] != NEWLINE:
            if text[position] == 32 or text[position] == 9 or text[position] == 13:
                position += 1
                continue
            sign = -1.0 if text[position] == MINUS else 1.0
            position += sign < 0
            whole, digits, divisor = 0, 0, 1.0
            while ZERO <= text[position] <= ZERO + 9:
                whole, digits = 10 * whole + text[position] - ZERO, digits + 1
                position += 1
            if text[position] == POINT:
                position += 1
                while ZERO <= text[position] <= ZERO + 9:
                    whole, digits = 10 * whole + text[position] - ZERO, digits + 1
                    divisor *= 10
                    position += 1
            after = text[position]
            ended = after == 32 or after == NEWLINE or after == 13 or after == 9
            if not (ended and 0 < digits <= MAX_DIGITS and column < table.shape[1]):
                plain = False
                break
            table[line, column] = sign * whole / divisor
            column += 1
        while text[position] != NEWLINE:
            position += 1
        position += 1
        regular[line] = plain and column == table.shape[1]
