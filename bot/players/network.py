"""The expert's learned weights, and the small neural network that turns a position into points."""

from collections.abc import Sequence
from functools import cache
from importlib.resources import files
from operator import mul
from typing import NamedTuple, TypeAlias

from bot.engine.views import PublicView

Row: TypeAlias = tuple[float, ...]
Layer: TypeAlias = tuple[Row, ...]
"""A row for each unit: a weight for each input, and then the bias."""

_POINTS = 25
"""What an output of 1 is worth."""


class Worth(NamedTuple):
    """What a hand is worth to its holder, in points, by what happens next."""

    play_on: float
    knock: float
    draw_blind: float


class Network(NamedTuple):
    clues: Layer
    """The log-odds that `reading` adds up."""
    first: Layer
    second: Layer
    last: Layer

    def prime(self, situation: Sequence[float]) -> list[float]:
        """The first layer's sums over its last inputs, which every option of one decision shares."""
        start = len(self.first[0]) - 1 - len(situation)
        return [sum(map(mul, row[start:], situation), row[-1]) for row in self.first]

    def worth(self, primed: Sequence[float], inputs: Sequence[float]) -> Worth:
        sums = [sum(map(mul, row, inputs), start) for row, start in zip(self.first, primed, strict=True)]
        for layer in (self.second, self.last):
            active = [it if it > 0 else it / 16 for it in sums]
            sums = [sum(map(mul, row, active), row[-1]) for row in layer]
        return Worth(*(_POINTS * it for it in sums))


def network_for(public: PublicView) -> Network:
    return _load(public.rules.hand_size(public.seats))


@cache
def _load(cards: int) -> Network:
    text = files("bot.players").joinpath(f"weights/{cards}-cards.txt").read_text(encoding="ascii")
    return Network(*map(_layer, text.strip().split("\n\n")))


def _layer(text: str) -> Layer:
    return tuple(tuple(map(float, line.split())) for line in text.splitlines())
