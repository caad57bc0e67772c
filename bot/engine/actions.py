"""What a seat can do, and how it is written down."""

from enum import StrEnum
from functools import cache

from msgspec import Struct

from bot.engine.cards import Card, code
from bot.engine.errors import IllegalMove


class Verb(StrEnum):
    DEAL = "deal"
    PASS = "pass"
    """Pass the deal after winning the cut, or pass the first upcard."""
    STOCK = "stock"
    TAKE = "take"
    DISCARD = "discard"
    KNOCK = "knock"
    BIG_GIN = "big-gin"
    RESIGN = "resign"
    STOP = "stop"
    """End the game with the totals as they stand. For tables where only computers are left."""


class Action(Struct, frozen=True):
    verb: Verb
    card: Card | None = None

    def __str__(self) -> str:
        return self.verb.value if self.card is None else f"{self.verb} {code(self.card)}"


class Move(Struct, frozen=True):
    seat: int
    action: Action

    def __str__(self) -> str:
        return f"{self.seat} {self.action}"


DEAL, PASS, STOCK, TAKE = Action(Verb.DEAL), Action(Verb.PASS), Action(Verb.STOCK), Action(Verb.TAKE)
BIG_GIN, RESIGN, STOP = Action(Verb.BIG_GIN), Action(Verb.RESIGN), Action(Verb.STOP)
DISCARDS = tuple(Action(Verb.DISCARD, card) for card in range(52))
KNOCKS = tuple(Action(Verb.KNOCK, card) for card in range(52))

_WRITTEN = {str(it): it for it in (DEAL, PASS, STOCK, TAKE, BIG_GIN, RESIGN, STOP, *DISCARDS, *KNOCKS)}


def parse_action(text: str) -> Action:
    """The reverse of `str(action)`."""
    if text not in _WRITTEN:
        raise IllegalMove("That is not a move in gin rummy.")
    return _WRITTEN[text]


@cache
def parse_move(text: str) -> Move:
    """The reverse of `str(move)`."""
    seat, _, action = text.partition(" ")
    if seat not in ("0", "1", "2", "3"):
        raise IllegalMove("A move starts with a seat from 0 to 3.")
    return Move(int(seat), parse_action(action))
