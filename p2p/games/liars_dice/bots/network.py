"""The strong bot's network: three small layers, applied to each face in turn."""

from collections.abc import Sequence
from functools import cache
from importlib.resources import files
from operator import mul

import msgspec

WEIGHTS = files(__package__) / "network.msgpack"

Matrix = list[list[float]]  # a row for each output


def _layer(matrix: Matrix, bias: Sequence[float], inputs: Sequence[float]) -> list[float]:
    return [sum(map(mul, row, inputs), start) for row, start in zip(matrix, bias, strict=True)]


def _rectified(values: list[float]) -> list[float]:
    return [max(value, 0.0) for value in values]


class Network(msgspec.Struct, frozen=True):
    first: Matrix
    first_bias: list[float]
    second: Matrix
    pooled: Matrix  # brings the mean over all the faces into each one's second layer
    second_bias: list[float]
    last: Matrix
    last_bias: list[float]

    def outputs(self, faces: Matrix) -> Matrix:
        """For each face's features: its moves' log odds, and then their expected scores."""
        first = [_rectified(_layer(self.first, self.first_bias, face)) for face in faces]
        mean = [sum(unit) / len(unit) for unit in zip(*first, strict=True)]
        shared = _layer(self.pooled, self.second_bias, mean)
        second = (_rectified(_layer(self.second, shared, face)) for face in first)
        return [_layer(self.last, self.last_bias, face) for face in second]


@cache
def shipped_network() -> Network:
    return msgspec.msgpack.decode(WEIGHTS.read_bytes(), type=Network)
