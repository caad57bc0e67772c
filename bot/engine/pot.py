"""Who is paid what from the pot."""

from collections.abc import Sequence

CLOSE_MARGIN = 50
"""A loser at most this many points behind shares a quarter of the pot."""


def split_pot(pot: int, behind: Sequence[int | None]) -> tuple[int, ...]:
    """Each seat's payout, given how far behind the winner it ended. `None` is a forfeit."""
    winners = [seat for seat, gap in enumerate(behind) if gap == 0]
    if pot < 0 or not winners or any(gap is not None and gap < 0 for gap in behind):
        raise ValueError("A pot needs zero or more chips, a winner at 0 behind and nobody ahead of them.")
    close = [seat for seat, gap in enumerate(behind) if gap and gap <= CLOSE_MARGIN]
    paid = [pot // 4 // len(close) if seat in close else 0 for seat in range(len(behind))]
    share, odd_chips = divmod(pot - sum(paid), len(winners))
    for order, seat in enumerate(winners):
        paid[seat] = share + (order < odd_chips)
    return tuple(paid)
