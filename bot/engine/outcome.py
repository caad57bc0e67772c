"""When a game ends, and how the seats then stand."""

from bot.engine.rules import MAX_DEALS, MAX_VOID_HANDS, Scoring
from bot.engine.state import Ending, Game, Outcome


def ending_after_hand(game: Game) -> Ending | None:
    rules, recent = game.rules, game.results[-MAX_VOID_HANDS:]
    if rules.target is not None and max(game.totals) >= rules.target:
        return Ending.TARGET
    if rules.hands is not None and sum(not result.void for result in game.results) >= rules.hands:
        return Ending.HANDS
    if sum(bool(result.void) for result in recent) == MAX_VOID_HANDS:
        return Ending.VOID_HANDS
    return Ending.DEALS if game.deal >= MAX_DEALS else None


def outcome_of(game: Game, ending: Ending) -> Outcome:
    playing = [game.totals[seat] for seat in game.left_of(0)]
    best = max(playing) if game.rules.scoring is Scoring.AWARDS else min(playing)
    behind = tuple(
        None if seat in game.forfeited else abs(total - best) for seat, total in enumerate(game.totals)
    )
    gaps = [gap for gap in behind if gap is not None]
    places = tuple(game.seats if gap is None else 1 + sum(other < gap for other in gaps) for gap in behind)
    bonuses = (0,) * game.seats if ending is Ending.FORFEIT else _end_bonuses(game, behind)
    return Outcome(ending, game.totals, bonuses, behind, places)


def _end_bonuses(game: Game, behind: tuple[int | None, ...]) -> tuple[int, ...]:
    hands_won = [0] * game.seats
    for result in game.results:
        if result.showdown:
            for seat, won in zip(result.seats, result.showdown.won, strict=True):
                hands_won[seat] += won
    losers = [seat for seat, gap in enumerate(behind) if gap != 0]
    shutout = bool(losers) and not any(hands_won[seat] for seat in losers)
    game_bonus = game.rules.game_bonus * (2 if shutout else 1)
    return tuple(
        game.rules.hand_bonus * won + (game_bonus if gap == 0 else 0)
        for won, gap in zip(hands_won, behind, strict=True)
    )
