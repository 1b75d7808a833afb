"""After a game with secrets: wills, published secrets, and the replay of every hand."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass

from protocol.crypto import private
from protocol.dice import Dice
from protocol.encoding import encode
from protocol.engine.game import Game
from protocol.engine.replay import ReplayedHand, ReplayedReferee
from protocol.engine.wills import open_will
from protocol.events import Fault, Result
from protocol.limits import MAX_STEPS
from protocol.log.messages import BoardItem, Secret, Will
from protocol.table import will_private_key


@dataclass(frozen=True)
class Conclusion:
    result: Result
    unverified: tuple[int, ...]  # seats whose secret the result needs, and lacks
    faults: tuple[Fault, ...]  # those that only the replay shows
    hands: Mapping[int, ReplayedHand]  # by seat
    last_dice: tuple[Dice, ...] = ()  # by seat, and empty where they are not known
    owing: tuple[int, ...] = ()  # of `unverified`, those who left no will to answer for them


def step_of_will(game: Game, will: Will) -> int:
    """Where a false one is reported."""
    if game.trusts_cheats:
        return will.step
    departure = game.referee.gone.get(game.seat_of[will.signer])
    return departure.step if departure else game.last_step


def _answered_for(referee: ReplayedReferee, faults: Iterable[Fault]) -> set[int]:
    """The seats with a will in the log. If one stays shut and is not false, another is to blame."""
    return referee.wills.keys() - {fault.seat for fault in faults if fault.kind == "false-will"}


class SecretRecovery:
    """The game secrets that are known, by signer, and the wills that may give more."""

    def __init__(self, game: Game) -> None:
        self.secrets: dict[int, bytes] = {}
        # Merged records may hold several wills by one cheat, and any of them may be the true one.
        self.wills: dict[int, set[Will]] = {}
        self._game = game
        self._is_replayed = game.definition.has_secrets
        self._awaited: set[int] | None = None

    @property
    def all_wills(self) -> list[Will]:
        """Those that are judged. From version 3, one beside the log is only on its way there."""
        referee = self._game.referee
        if isinstance(referee, ReplayedReferee) and referee.deals_again:
            return sorted(referee.wills.values(), key=encode)
        return self._wills_beside_the_log

    @property
    def _wills_beside_the_log(self) -> list[Will]:
        wills = () if self._game.position.takes_wills else self.wills.values()
        return sorted(set().union(*wills), key=encode)

    def evidence(self) -> list[Will | Secret]:
        """What is known beside the blocks."""
        wills = (will for will in self._wills_beside_the_log if will.signer not in self.secrets)
        return [*(Secret(*each) for each in sorted(self.secrets.items())), *wills]

    def wants_will(self, signer: int) -> bool:
        game = self._game
        is_out = signer not in game.position.members.players
        is_due = game.owes_will(signer) if game.position.takes_wills else is_out
        return self._is_replayed and is_due and signer not in self.wills

    def admits(self, item: BoardItem) -> bool:
        game, signers = self._game, len(self._game.signers)
        if not self._is_replayed or item.signer >= signers:
            return False
        if isinstance(item, Secret):
            return game.is_secret_of(game.seat_of[item.signer], item.secret)
        return (
            isinstance(item, Will)
            and all(piece.holder < signers for piece in item.pieces)
            and game.position.keyring.is_authentic(item)
        )

    def add(self, item: BoardItem) -> None:
        if isinstance(item, Secret):
            self.secrets[item.signer], self._awaited = item.secret, None
        elif isinstance(item, Will):
            self.wills.setdefault(item.signer, set()).add(item)
            self._awaited = None

    def _gather(self) -> tuple[dict[int, bytes], list[Fault]]:
        """Every secret within reach, and the faults met on the way to them."""
        game, referee = self._game, self._game.referee
        known = dict(self.secrets)
        if isinstance(referee, ReplayedReferee):
            known |= {game.signers[seat]: s for seat, s in referee.claimed_secrets.items()}
        closed = list(filter(self._has_sound_holders, self.all_wills))
        faults = [
            self._false_will(will, "left a will with holders that no will can have")
            for will in self.all_wills
            if will not in closed
        ]
        # One will can hold the secret that opens an earlier one.
        while ready := [w for w in closed if all(piece.holder in known for piece in w.pieces)]:
            for will in ready:
                closed.remove(will)
                secret = open_will(game.position.table, will, known)
                seat = game.seat_of[will.signer]
                if secret and game.is_secret_of(seat, secret):
                    known[will.signer] = secret
                elif not self._false_keys(known, (piece.holder for piece in will.pieces)):
                    detail = "left a will that does not hold its secret"
                    faults.append(self._false_will(will, detail))
        for signer in self._false_keys(known, known):
            detail = "joined with a key for wills that its secret does not give"
            faults.append(Fault(game.seat_of[signer], "false-key", 0, detail))
        return known, faults

    def _has_sound_holders(self, will: Will) -> bool:
        """Not whether they were still in: beyond a fork, an honest seat saw others there."""
        holders = [piece.holder for piece in will.pieces]
        is_sound = bool(holders) and holders == sorted(set(holders) - {will.signer})
        return is_sound or self._game.trusts_cheats

    def _false_will(self, will: Will, detail: str) -> Fault:
        seat = self._game.seat_of[will.signer]
        return Fault(seat, "false-will", step_of_will(self._game, will), detail)

    def _false_keys(self, known: Mapping[int, bytes], signers: Iterable[int]) -> list[int]:
        entrants = self._game.table.entrants
        return [
            signer
            for signer in sorted(signers)
            if private.public_key(will_private_key(known[signer])) != entrants[signer].will_key
        ]

    def awaited(self) -> set[int]:
        """The signers whose secret may yet come by itself."""
        if self._is_replayed and self._awaited is None:
            self._awaited = self._still_there() - self._gather()[0].keys()
        return self._awaited or set()

    def _still_there(self) -> set[int]:
        game, referee, members = self._game, self._game.referee, self._game.position.members
        if isinstance(referee, ReplayedReferee) and referee.deals_again:
            # One that resigned in the last block has seen that block, and so publishes its secret.
            unexcused = {game.signers[s] for s in referee.secrets_needed if s not in referee.wills}
            return {*members.everyone, *(unexcused & game.resigned)}
        voted_out = {game.signers[seat] for seat in game.gone_for("absent", "fault")}
        went_home = self.wills.keys() - members.everyone
        return set(game.signers) - voted_out - went_home

    def conclude(self) -> Conclusion:
        """A game without secrets is checked in play, and so leaves nothing to replay."""
        game, referee = self._game, self._game.referee
        if not isinstance(referee, ReplayedReferee):
            return Conclusion("verified", (), (), {})
        known, faults = self._gather()
        hands = {
            seat: referee.replay(seat, known[signer])
            for seat, signer in enumerate(game.signers)
            if signer in known
        }
        faults += [fault for hand in hands.values() for fault in hand.faults]
        unverified = tuple(sorted(set(referee.secrets_needed) - hands.keys()))
        result: Result = "unverified" if unverified else "verified"
        if any(hand.forged and seat in referee.hands_that_count for seat, hand in hands.items()):
            result = "tainted"
        news = tuple(fault for fault in faults if fault not in referee.faults)
        known_dice = {seat: hand.dice for seat, hand in hands.items() if not hand.forged}
        last_dice = tuple(known_dice.get(seat, ()) for seat in range(referee.seats))
        if referee.deals_again:
            excused = _answered_for(referee, faults)
        else:
            excused = {seat for seat in unverified if self._waits(game.signers[seat], known)}
        owing = tuple(seat for seat in unverified if seat not in excused)
        return Conclusion(result, unverified, news, hands, last_dice, owing)

    def _waits(self, signer: int, known: Mapping[int, bytes]) -> bool:
        """Before version 3: whether its will lacks only secrets of seats that left after it."""
        gone, seat_of = self._game.referee.gone, self._game.seat_of

        def left_at(signer: int) -> int:
            return gone[seat_of[signer]].step if seat_of[signer] in gone else MAX_STEPS

        if not all(map(self._has_sound_holders, self.wills.get(signer, ()))):
            return False
        lacking = [
            [piece.holder for piece in will.pieces if piece.holder not in known]
            for will in self.wills.get(signer, ())
        ]
        return bool(lacking) and all(
            holders and min(map(left_at, holders)) > left_at(signer) for holders in lacking
        )
