"""Opens a sealed move with the Commits of its own block, which saves a hop.

The mover splits the key among the members, and each sends its piece on with its Commit. So nobody
has the key until every honest seat is bound to that block. Pieces are only a short cut: if one is
lost or false, the mover's next Entry gives the key.
"""

from collections.abc import Iterable, Mapping
from functools import reduce

from protocol.crypto.hashes import derive, xor
from protocol.encoding import encode
from protocol.engine.game import Game
from protocol.log.messages import Body, Entry, KeyPiece, WholeKey
from protocol.log.relay import Relay

_KEY_BYTES = 32


class KeyPieces:
    def __init__(self, game: Game, relay: Relay, me: int | None) -> None:
        self._told: dict[int, bytes] = {}  # whole keys that are yet to be tried, by sender
        self.untold: bytes | None = None  # one that has shown a bid, until its mover's Entry comes
        self._game = game
        self._relay = relay
        self._me = me
        # Both by step, and then by sender.
        self._entrusted: dict[int, dict[int, bytes]] = {}
        self._released: dict[int, dict[int, bytes]] = {}

    def split(self, key: bytes, game_secret: bytes) -> None:
        """Gives each member a piece of the key to the move that we seal in this step."""
        game, me = self._game, self._me
        assert me is not None
        step, holders = game.position.step, sorted(game.position.members.everyone - {me})
        binding = game.referee.binding("move", game.seat_of[me], step)
        run = derive(game_secret, "key-pieces", *binding, size=_KEY_BYTES * len(holders))
        pieces = [run[at : at + _KEY_BYTES] for at in range(0, len(run), _KEY_BYTES)]
        for holder, piece in zip(holders, pieces, strict=True):
            self._relay.send((holder,), encode(KeyPiece(step, holder, piece)))
        self._entrusted[step] = {me: reduce(xor, pieces, key)}

    def take(self, item: KeyPiece | WholeKey, sender: int) -> None:
        if isinstance(item, WholeKey):
            if item.step == self._game.position.step:
                self._told[sender] = item.key
        elif abs(item.step - self._game.position.step) <= 1 and item.holder in (sender, self._me):
            held = self._released if item.holder == sender else self._entrusted
            held.setdefault(item.step, {})[sender] = item.piece

    def release(self, entries: Mapping[int, Entry]) -> None:
        """For our Commit to these Entries in ballot 0, which must be synced before this is sent."""
        game, step = self._game, self._game.position.step
        assert self._me is not None
        for seat in game.referee.choosers:
            mover = game.signers[seat]
            piece = self._entrusted.get(step, {}).get(mover)
            if piece and self._lets_it_stand(entries, mover):
                self._released.setdefault(step, {})[self._me] = piece
                self._relay.send(entries, encode(KeyPiece(step, self._me, piece)))

    def _lets_it_stand(self, entries: Mapping[int, Entry], mover: int) -> bool:
        """Only one block does. After any other the move may be sealed again, or never opened."""
        game = self._game
        return all(
            entry.body == encode(Body(game.referee.quiet_move(game.seat_of[signer]), ()))
            for signer, entry in entries.items()
            if signer != mover
        )

    def keys_to_try(self) -> list[bytes]:
        """What may open the move in the last block. Each is given once, and is unchecked."""
        position, keys = self._game.position, [*self._told.values()]
        self._told.clear()
        pieces = self._released.get(position.step - 1)
        if pieces and pieces.keys() == position.members.everyone:
            keys.append(reduce(xor, self._released.pop(position.step - 1).values()))
        return keys

    def tell(self, audience: Iterable[int]) -> None:
        """A seat that alone was shown a bid would be timed out by those who still wait for it."""
        if self.untold and self._me in self._game.position.members.everyone:
            self._relay.send(audience, encode(WholeKey(self._game.position.step, self.untold)))

    def start_step(self) -> None:
        self.untold = None
        for held in (self._entrusted, self._released):
            held.pop(self._game.position.step - 2, None)
