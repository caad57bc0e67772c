"""The whole truth about a game. Only `views` may pass any of it on."""

from enum import StrEnum

from msgspec import Struct

from bot.engine.actions import Move, Verb
from bot.engine.cards import Card, Hand
from bot.engine.deck import Cut
from bot.engine.rules import Rules
from bot.engine.scoring import Showdown


class Phase(StrEnum):
    CUT = "cut"
    """The winner of the cut deals or passes the deal."""
    OFFER = "offer"
    DRAW = "draw"
    DISCARD = "discard"
    SHOWDOWN = "showdown"
    """Between hands, after a void one too. The turn is the next dealer's."""
    OVER = "over"


class Event(Struct, frozen=True):
    """A move as the whole table saw it."""

    seat: int
    verb: Verb
    card: Card | None = None
    """The card taken or discarded. For a pass or a stock draw, the upcard that was left lying."""
    reshuffled: bool = False


class Void(StrEnum):
    WALL = "wall"
    TURNS = "turns"


class HandResult(Struct, frozen=True):
    deal: int
    points: tuple[int, ...]
    """By seat."""
    showdown: Showdown | None = None
    seats: tuple[int, ...] = ()
    """The seat of each hand in the showdown."""
    void: Void | None = None


class Ending(StrEnum):
    TARGET = "target"
    HANDS = "hands"
    FORFEIT = "forfeit"
    VOID_HANDS = "void_hands"
    DEALS = "deals"
    STOPPED = "stopped"


class Outcome(Struct, frozen=True):
    """Every tuple is by seat."""

    ending: Ending
    totals: tuple[int, ...]
    """Before end bonuses."""
    bonuses: tuple[int, ...]
    behind: tuple[int | None, ...]
    """Points behind the winner; `None` for a forfeit."""
    places: tuple[int, ...]
    """From 1. Equal totals share a place, and forfeits share the last."""

    @property
    def winners(self) -> tuple[int, ...]:
        return tuple(seat for seat, gap in enumerate(self.behind) if gap == 0)


class Game(Struct, frozen=True, kw_only=True):
    rules: Rules
    seed: bytes
    cut: Cut
    phase: Phase
    turn: int
    dealer: int
    totals: tuple[int, ...]
    hands: tuple[Hand, ...]
    forfeited: tuple[int, ...] = ()
    results: tuple[HandResult, ...] = ()
    outcome: Outcome | None = None
    moves: tuple[Move, ...] = ()
    decision: int = 0
    """Names the choice now open. A bystander's resignation leaves it as it is."""

    deal: int = 0
    stock: tuple[Card, ...] = ()
    """Top first."""
    discards: tuple[Card, ...] = ()
    """Top last."""
    face_down: Card | None = None
    first_upcard: Card | None = None
    drawn: Card | None = None
    locked: Card | None = None
    """The card just taken from the discard pile, which may not go straight back."""
    stock_only: bool = False
    turns: int = 0
    log: tuple[Event, ...] = ()

    def __repr__(self) -> str:
        # A traceback or a log line must never hold the seed or a hidden card.
        return f"<Game {self.rules.name}, deal {self.deal}, {self.phase}>"

    @property
    def seats(self) -> int:
        return len(self.totals)

    @property
    def upcard(self) -> Card | None:
        return self.discards[-1] if self.discards else None

    def left_of(self, seat: int) -> list[int]:
        """The seats still playing, from the left of `seat` round to `seat` itself."""
        around = ((seat + step) % self.seats for step in range(1, self.seats + 1))
        return [other for other in around if other not in self.forfeited]
