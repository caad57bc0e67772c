"""The showdown: lay every hand down and score it."""

from collections.abc import Sequence
from enum import StrEnum

from msgspec import Struct

from bot.engine.cards import Hand
from bot.engine.errors import IllegalMove
from bot.engine.melds import Arrangement, arrange, defend
from bot.engine.rules import Rules, Scoring


class Kind(StrEnum):
    KNOCK = "knock"
    GIN = "gin"
    BIG_GIN = "big_gin"
    UNDERCUT = "undercut"


class Showdown(Struct, frozen=True):
    """Every tuple is in the order of the hands, the knocker first."""

    kind: Kind
    arrangements: tuple[Arrangement, ...]
    deadwood: tuple[int, ...]
    points: tuple[int, ...]
    won: tuple[bool, ...]
    bonus: int
    doubled: bool


def showdown(rules: Rules, hands: Sequence[Hand], *, doubled: bool = False) -> Showdown:
    """Score the knocker's hand, after the discard, against the defenders' from the knocker's left.

    A knocker who holds an extra card and no deadwood has big gin.
    """
    rules.check_seats(len(hands))
    if sum(hands).bit_count() != sum(hand.bit_count() for hand in hands):
        raise IllegalMove("Two of those hands hold the same card.")
    arrangements = _lay_down(hands)
    deadwood = tuple(arrangement.deadwood for arrangement in arrangements)
    knocker, lowest = deadwood[0], min(deadwood[1:])

    if knocker == 0 and rules.big_gin_bonus is not None and hands[0].bit_count() > hands[1].bit_count():
        kind, bonus = Kind.BIG_GIN, rules.big_gin_bonus
    elif knocker == 0:
        kind, bonus = Kind.GIN, rules.gin_bonus
    elif lowest < knocker or (lowest == knocker and rules.ties_undercut):
        kind, bonus = Kind.UNDERCUT, rules.undercut_bonus
    else:
        kind, bonus = Kind.KNOCK, 0

    if kind is Kind.UNDERCUT:
        won = (False, *(own == lowest for own in deadwood[1:]))
    else:
        won = (kind is not Kind.KNOCK or lowest > knocker, *(False for _ in deadwood[1:]))

    if rules.scoring is Scoring.AWARDS:
        points = [abs(lowest - knocker) + bonus if winner else 0 for winner in won]
    elif kind is Kind.UNDERCUT:
        points = [knocker + bonus, *(0 if own == lowest else own for own in deadwood[1:])]
    else:
        points = [0, *(own - knocker + bonus for own in deadwood[1:])]
    scored = tuple(2 * each if doubled else each for each in points)
    return Showdown(kind, arrangements, deadwood, scored, won, bonus, doubled)


def _lay_down(hands: Sequence[Hand]) -> tuple[Arrangement, ...]:
    knocker = arrange(hands[0])
    table = [meld if knocker.unmatched else 0 for meld in knocker.melds]
    arrangements = [knocker]
    for hand in hands[1:]:
        defender = defend(hand, table)
        for lay_off in defender.lay_offs:
            table[lay_off.meld] |= 1 << lay_off.card
        table += defender.melds
        arrangements.append(defender)
    return tuple(arrangements)
