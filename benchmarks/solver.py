"""ginbot's solver beside OpenSpiel's C++ one: `python -m benchmarks.solver`."""

import json
import random
import time
from collections.abc import Callable, Sequence
from typing import Any

import click

from benchmarks.open_spiel_bot import THEIR_CARDS, UTILS
from bot.engine.cards import Card, Hand, cards_in, hand_of, total_value
from bot.engine.melds import melds_in
from bot.engine.solver import best_discard, deadwood

_ROUNDS = 5
_DENSE_RANKS = 5


def measure(hands: int, seed: int) -> list[dict[str, Any]]:
    chance, rows = random.Random(seed), []
    for size in (10, 11):
        for kind, deal in (("random", _random_cards), ("meld-dense", _dense_cards)):
            dealt = [deal(chance, size) for _ in range(hands)]
            # Each solver gets its own form of a hand, made before the clock starts.
            masks = [hand_of(cards) for cards in dealt]
            lists = [[THEIR_CARDS[card] for card in cards] for cards in dealt]
            solve = deadwood if size == 10 else best_discard
            rounds = [(_time_us(solve, masks), _time_us(UTILS.min_deadwood, lists)) for _ in range(_ROUNDS)]
            ours, theirs = map(min, zip(*rounds, strict=True))
            answers = [deadwood(mask) if size == 10 else best_discard(mask)[1] for mask in masks]
            truths = [_brute_force(mask) if size == 10 else _brute_force_discard(mask) for mask in masks]
            rows.append(
                {
                    "cards": size,
                    "hands": kind,
                    "ginbot_us": round(ours, 3),
                    "open_spiel_us": round(theirs, 3),
                    "speed_up": round(theirs / ours, 2),
                    "ginbot_wrong": _count_wrong(answers, truths),
                    "open_spiel_wrong": _count_wrong([UTILS.min_deadwood(it) for it in lists], truths),
                }
            )
    return rows


def _random_cards(chance: random.Random, size: int) -> list[Card]:
    return chance.sample(range(52), size)


def _dense_cards(chance: random.Random, size: int) -> list[Card]:
    """Cards from a few neighbouring ranks, where sets and runs overlap the most."""
    lowest = chance.randint(0, 13 - _DENSE_RANKS)
    return chance.sample(
        [13 * suit + lowest + step for suit in range(4) for step in range(_DENSE_RANKS)], size
    )


def _time_us(solve: Callable[[Any], object], hands: Sequence[object]) -> float:
    start = time.thread_time()
    for hand in hands:
        solve(hand)
    return (time.thread_time() - start) / len(hands) * 1e6


def _brute_force(hand: Hand) -> int:
    def least(rest: Hand, melds: list[Hand]) -> int:
        options = (least(rest ^ it, melds[index + 1 :]) for index, it in enumerate(melds) if rest & it == it)
        return min(options, default=total_value(rest))

    return least(hand, melds_in(hand))


def _brute_force_discard(hand: Hand) -> int:
    return min(_brute_force(hand ^ 1 << card) for card in cards_in(hand))


def _count_wrong(answers: Sequence[int], truths: Sequence[int]) -> int:
    return sum(answer != truth for answer, truth in zip(answers, truths, strict=True))


@click.command(help="Time least deadwood (ten cards) and the best discard (eleven), and check the answers.")
@click.option("--hands", type=click.IntRange(min=1), default=20_000, help="For each row.")
@click.option("--seed", type=int, default=1)
@click.option("--json", "as_json", is_flag=True, help="Print one JSON object.")
def main(hands: int, seed: int, as_json: bool) -> None:
    rows = measure(hands, seed)
    if as_json:
        click.echo(json.dumps({"hands": hands, "seed": seed, "rows": rows}))
        return
    for row in rows:
        click.echo(
            "{cards} cards, {hands:10}  ginbot {ginbot_us:5.2f} µs, OpenSpiel {open_spiel_us:5.2f} µs: "
            "{speed_up:4.1f}x.  Wrong answers: {ginbot_wrong} and {open_spiel_wrong}".format_map(row)
        )


if __name__ == "__main__":
    main()
