"""A seat's evening: its moves in each game, and between games the agreement on the next."""

import enum
import math
import time
from collections.abc import Callable

from msgspec.structs import replace

from p2p import frontend
from p2p.frontend import Command, Note
from p2p.net.endpoint import Endpoint, Show
from p2p.peer.peer import Ending, EveningMessage, Game, Peer
from p2p.peer.scores import ScoreSheet
from p2p.phrases import listed
from p2p.store.database import Store
from p2p.store.saved import SavedGame, new_secret
from protocol.encoding import encode
from protocol.events import Error
from protocol.seat.node import Node
from protocol.seat.rematch import Gossip, Rematch, Started
from protocol.table import SignedTable

# A player who leaves just after the end, or after resigning, stays this long for the others' sake.
PARTING_SECONDS = 1.0
# A peer that writes to a closed link loses what it had not yet read from it.
_LAST_WORDS_SECONDS = 0.3
# An earlier game is kept in memory this long after a straggler last asked about it.
_EARLIER_GAME_SECONDS = 20.0
# Reading one back takes a replay, which a spectator must not be able to demand without pause.
_REPLAY_EVERY = 1.0
_QUIET_SECONDS = 1.5  # before saying whom the next game waits for


class Manner(enum.Enum):
    """When a seat offers to play the next game."""

    ONE_MATCH = enum.auto()  # until the match is over
    ASKS = enum.auto()  # the same, and then on `Rematch`
    FOLLOWS = enum.auto()  # only ever on `Rematch`: a bot, which goes where its owner goes


def _no_next_game(rematch: Rematch, match_over: bool) -> Ending:
    if rematch.left_out:
        return Ending(match_over, "The next game has started without you.")
    aim = "for a rematch" if match_over else "to finish the match"
    return Ending(True, f"Too few players are left {aim}.")


class Player(Peer):
    def __init__(
        self,
        store: Store,
        endpoint: Endpoint,
        show: Show,
        manner: Manner,
        node_type: type[Node] = Node,
    ) -> None:
        """Plays the last game in `store`, and those that follow it."""
        super().__init__(
            store, endpoint.mesh, show, Game(store, store.games[-1], endpoint.mesh, node_type)
        )
        self._endpoint = endpoint
        self._manner = manner
        # Told each table from which we offer to go on.
        self.on_offer: Callable[[bytes], None] = lambda table_id: None
        self._node_type = node_type
        self._indexes = {store.game(index).signed.table.id: index for index in store.games}
        self._earlier: Game | None = None
        self._earlier_asked_at = self._replayed_at = -_EARLIER_GAME_SECONDS
        self._moved = False
        self._quitting = False  # for good
        self._ending: Ending | None = None  # if that was not our choice
        self._leave_by: float | None = None
        self._close_at = math.inf
        self._await_next_game()
        endpoint.mesh.on_moved = self._note_move

    def _await_next_game(self) -> None:
        self._rematch: Rematch | None = None
        self._next_secret = self._store.seat.next_secret or new_secret()
        self._early_gossip: dict[int, Gossip] = {}  # from seats that saw the end before us
        self._wants_more = False
        self._offered_at: float | None = None
        self._told = ""

    def _note_move(self) -> None:
        self._moved = True

    def _on_game_packet(self, key: bytes, table_id: bytes, packet: bytes, now: float) -> None:
        game = self._game
        if table_id == game.node.table_id:
            if not game.knows(key) and self._scores is None:
                self._mesh.send(key, encode(self._standing.sheet(game.table)))
            elif self._rematch is not None and key in game.signers:
                self._rematch.hear(game.signers[key], now)
            game.receive(key, packet, now)
        # Whoever is at this table has seen the end of every earlier one.
        elif key not in game.signers and (earlier := self._earlier_game(table_id, now)):
            earlier.receive(key, packet, now)
            earlier.flush(now)

    def _earlier_game(self, table_id: bytes, now: float) -> Game | None:
        index = self._indexes.get(table_id)
        if self._earlier is None or self._earlier.index != index:
            if index is None or now - self._replayed_at < _REPLAY_EVERY:
                return None
            self._earlier = Game(self._store, index, self._mesh, self._node_type)
            self._replayed_at = time.monotonic()
        self._earlier_asked_at = now
        return self._earlier

    def _on_evening_message(self, key: bytes, message: EveningMessage, now: float) -> None:
        if isinstance(message, ScoreSheet):
            return
        game = self._game
        if isinstance(message, Gossip) and message.previous != game.node.table_id:
            if (index := self._indexes.get(message.previous)) is not None:
                self._mesh.send(key, encode(Started(self._store.game(index + 1).signed)))
        elif key in game.signers and self._rematch is not None:
            self._rematch.receive(game.signers[key], message, now)
        elif key in game.signers and isinstance(message, Gossip):
            self._early_gossip[game.signers[key]] = message

    def _obey(self, command: Command, now: float) -> None:
        node = self._game.node
        match command:
            case frontend.Play():
                node.play(command.prompt_id, command.move, now)
            case frontend.Say():
                node.say(command.text, now)
            case frontend.Resign():
                self._quitting = True
                if node.end is None:
                    node.resign(now)
            case frontend.GiveUp():
                node.give_up(now)
            case frontend.Leave():
                self._leave_by = self._leave_by or now + PARTING_SECONDS
            case frontend.Rematch() if node.end is not None:
                self._wants_more = True
            case frontend.Rematch():
                self._show(Error(None, "this game is not over yet"))
            case _:
                self._show(Error(None, "the game has started, so the lobby is closed"))

    def _wake_at(self) -> float:
        agreeing = self._rematch.wake_at if self._rematch else math.inf
        return min(super()._wake_at(), agreeing, self._close_at, self._leave_by or math.inf)

    def _advance(self, now: float) -> Ending | None:
        if self._moved:
            self._moved = False
            self._store.update_seat(
                replace(self._store.seat, address_book=self._mesh.address_book())
            )
        if now - self._earlier_asked_at > _EARLIER_GAME_SECONDS:
            self._earlier = None
        node = self._game.node
        if self._scores is not None:
            return self._between_games(self._scores.match_over, now)
        if node.done or node.resigned:  # given up, or resigned while the game goes on
            self._game.remember(resigned=node.end is None)
            return self._part(Ending(False, "" if node.end else "You have resigned."), now)
        if self._leave_by is not None and (now >= self._leave_by or not self._quitting):
            return Ending(False)
        return None

    def _part(self, ending: Ending, now: float) -> Ending | None:
        """Ends the evening for good, once the others no longer need us."""
        if self._game.node.done:
            self._close_at = min(self._close_at, now + _LAST_WORDS_SECONDS)
        if now < min(self._close_at, self._leave_by or math.inf):
            return None
        self._store.update_seat(replace(self._store.seat, closed=True))
        return ending

    def _between_games(self, match_over: bool, now: float) -> Ending | None:
        node = self._game.node
        rematch = self._rematch or self._start_rematch(now)
        leaving = self._leave_by is not None
        follows = self._manner is Manner.FOLLOWS
        self._quitting |= node.resigned or node.signer in node.expelled
        if match_over and not follows:
            self._quitting |= leaving or self._manner is Manner.ONE_MATCH
        if self._quitting:
            rematch.decline(now)
        elif self._wants_more or not (match_over or follows):
            rematch.offer(now)
        rematch.tick(now)
        self._send_agreement(rematch, now)
        if self._quitting:
            return self._part(self._ending or Ending(True), now)
        if rematch.agreed is not None:
            self._start_next_game(rematch.agreed)
        elif leaving:
            return Ending(False)
        elif rematch.offered and rematch.stuck:
            if not (match_over or rematch.hopeless or rematch.left_out):
                return Ending(False, "Too few players can be reached for the match's next game.")
            self._quitting, self._ending = True, _no_next_game(rematch, match_over)
        else:
            self._tell_of(rematch, now)
        return None

    def _start_rematch(self, now: float) -> Rematch:
        game, seat = self._game, self._store.seat
        keys = seat.keys(self._next_secret)
        self._rematch = Rematch(game.table, keys, game.node.expelled, now, seat.agreement)
        for signer, gossip in self._early_gossip.items():
            self._rematch.receive(signer, gossip, now)
        self._quitting |= self._rematch.declined
        return self._rematch

    def _send_agreement(self, rematch: Rematch, now: float) -> None:
        agreement, packets = rematch.take(now)
        if agreement is not None:
            seat = replace(self._store.seat, next_secret=self._next_secret, agreement=agreement)
            self._store.update_seat(seat)
        for signer, packet in packets:
            self._mesh.send(self._game.links[signer], packet)
        if rematch.offered and self._offered_at is None:
            self._offered_at = now
            self.on_offer(self._game.node.table_id)

    def _start_next_game(self, signed: SignedTable) -> None:
        index = self._store.add_game(SavedGame(signed, self._next_secret, time.time()))
        self._indexes[signed.table.id] = index
        self._earlier, self._earlier_asked_at = self._game, time.monotonic()
        self._endpoint.publish(signed)
        self._await_next_game()
        self._begin(Game(self._store, index, self._mesh, self._node_type))

    def _tell_of(self, rematch: Rematch, now: float) -> None:
        def names(signers: tuple[int, ...]) -> str:
            return listed(self._game.table.entrants[signer].name for signer in signers)

        news = ""
        if self._offered_at is not None:
            if rematch.waiting_for and now - self._offered_at >= _QUIET_SECONDS:
                news = f"The next game waits for {names(rematch.waiting_for)}."
        elif rematch.hopeless:
            news = "Too few players are left for a rematch."
        elif rematch.willing:
            news = f"Ready for a rematch: {names(rematch.willing)}."
        if news and news != self._told:
            self._told = news
            self._show(Note(news))
