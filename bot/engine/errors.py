"""Refusals. Each message is a sentence that can be shown to the person who asked."""


class Refusal(Exception):
    """A request that was turned down and changed nothing. Anything else raised is a bug."""


class UnreadableCard(Refusal, ValueError):
    """Text that does not name exactly one card."""


class IllegalMove(Refusal, ValueError):
    """A move that the rules do not allow now."""


class UnplayableRules(Refusal, ValueError):
    """Rules or seats that make no playable game."""
