"""A PTX instruction, with its reference model and the operands to try it on."""

from collections.abc import Callable, Sequence
from typing import NamedTuple


class Case(NamedTuple):
    """In `text`, d32 is the low 32 bits of the result, a32 those of the first operand, and so on.

    The model takes each operand's bits, and returns the result's, or None if PTX leaves them
    undefined. `values` has a list for each operand, and every combination is tried.
    """

    text: str
    model: Callable[..., int | None]
    values: Sequence[Sequence[int]]


def known_result(text: str, result: int, *operands: int) -> Case:
    """A case with one set of operands."""
    return Case(text, lambda *_: result, [[each] for each in operands])
