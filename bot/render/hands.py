"""A hand in the order its holder sees it: melds first, deadwood last."""

from typing import NamedTuple, Self

from bot.engine.cards import Card, Hand, cards_in, rank_of, spoken, value_of
from bot.engine.melds import arrange
from bot.render.text import cards, lines


class Layout(NamedTuple):
    melds: tuple[tuple[Card, ...], ...]
    loose: tuple[Card, ...]

    @classmethod
    def of(cls, hand: Hand, by_rank: bool = False) -> Self:
        arrangement = arrange(hand)
        melds = [tuple(cards_in(meld)) for meld in arrangement.melds]
        loose = cards_in(arrangement.unmatched)
        if by_rank:
            melds.sort(key=lambda meld: rank_of(meld[0]))
            loose.sort(key=rank_of)
        return cls(tuple(melds), tuple(loose))

    @property
    def cards(self) -> tuple[Card, ...]:
        return (*(card for meld in self.melds for card in meld), *self.loose)

    @property
    def deadwood(self) -> int:
        return sum(map(value_of, self.loose))

    def text(self) -> str:
        return lines(
            "Melds " + " ".join(map(cards, self.melds)) if self.melds else None,
            f"Deadwood **{self.deadwood}** {cards(self.loose)}" if self.loose else "Deadwood **0**",
        )

    def spoken(self, new: Card | None = None) -> str:
        def said(group: tuple[Card, ...]) -> str:
            return ", ".join(spoken(card) + (" (new)" if card == new else "") for card in group)

        melds = "".join(f"Meld: {said(meld)}. " for meld in self.melds)
        return f"{melds}Deadwood {self.deadwood}: {said(self.loose) or 'none'}."
