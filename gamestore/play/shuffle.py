"""Everything random in a game, derived from its secret with SHA-256 so that any language can check it."""

from hashlib import sha256

from gamestore.game import Deck


def commitment(secret: str) -> str:
    return _digest("commitment", secret)


def seeded_secret(seed: int | str) -> str:
    return _digest("seed", str(seed))


def shuffled(cards: Deck, secret: str, words: tuple[str, ...], deal: int) -> Deck:
    """The cards, sorted by a hash of each. `words` has one for each seat, and none holds a line break."""
    stem = sha256(f"{_digest('deal', secret, str(deal), *words)}\n".encode())

    def key(card: str) -> bytes:
        hashed = stem.copy()
        hashed.update(card.encode())
        return hashed.digest()

    return tuple(sorted(cards, key=key))


def bot_seed(secret: str, seat: int, question: str) -> int:
    """64 bits for one decision. Being a hash, they tell the bot nothing about the cards."""
    return int(_digest("bot", secret, str(seat), question)[:16], 16)


def _digest(*lines: str) -> str:
    return sha256("\n".join(lines).encode()).hexdigest()
