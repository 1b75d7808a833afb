"""Programs that cheat at the evening itself, or forge a cup and vanish."""

from protocol.encoding import encode
from protocol.evening import messages as acts
from protocol.evening.going_on import going_on_block, sign_going_on
from protocol.evening.seat import EveningSeat
from protocol.evening.state import Phase
from protocol.games.underground.cheats import ForgingPlayer
from protocol.log.messages import Body, Secret
from protocol.seat.node import Node


class Vanishing(Node):
    """Passes three forged dice, and is gone with its secret once they have arrived."""

    def __init__(self, mischief, *arguments):
        self.mischief = mischief
        super().__init__(*arguments)

    def player_type(self):
        return ForgingPlayer if self.game.seating else super().player_type()

    @property
    def has_vanished(self):
        has_passed = self.signer is not None and self.game.referee.phase in (
            "reroll",
            "claim-rolled",
        )
        if has_passed or (self.signer is not None and self.game.is_over):
            self.mischief.used["forge-and-vanish"] = 1
            return True
        return False

    def _leave_will(self):
        pass

    def publish_secret(self):
        pass


class CrookedSeat(EveningSeat):
    def __init__(self, mischief, *arguments):
        self.mischief = mischief
        self._tried_at = None
        super().__init__(*arguments)
        self._post_honestly, self.log.post = self.log.post, self._post

    def _tries(self, trick, chance):
        is_tried = self.mischief.active and self.mischief.rng.random() < chance
        self.mischief.used[trick] += is_tried
        return is_tried

    def _acts(self):
        said, evening, rng = super()._acts(), self.evening, self.mischief.rng
        if said is None or self._tried_at == evening.position.step:
            return said
        self._tried_at = evening.position.step
        if evening.phase is Phase.PLAYING and self._tries("false-end", 0.3):
            said.append(acts.Ended((Secret(0, rng.randbytes(32)),)))
        if evening.phase is Phase.PLAYING and self._tries("abandon", 0.3):
            said.append(acts.Abandon(True))
        if evening.phase is Phase.SIGNING and self._tries("false-signature", 0.3):
            said = [acts.SignTable(rng.randbytes(64))]
        if evening.phase is Phase.CHOOSING and self._tries("raise-the-stake", 0.2):
            dearer = (("dice", "1"), ("grace", "2"), ("stake", "999"), ("turn", "2"))
            said.append(acts.Propose(*rng.choice([("liars-dice", dearer), ("poker", ())])))
        if self._tries("odd-acts", 0.2):
            victim = rng.choice(evening.people.signers).name
            said += [acts.Overdue(victim), acts.Exclude(victim), acts.Excuse(rng.randrange(3))]
            said.append(acts.Resting(True))
            said.append(acts.Supply(rng.randrange(3), (Secret(0, rng.randbytes(32)),)))
        if self._tries("go-on-alone", 0.15):
            replica = self.log.replica
            signature = sign_going_on(evening.position, [replica.me], replica.pen)
            alone = going_on_block(evening.position, [(replica.me, signature)])
            replica.relay.send([rng.choice(sorted(replica.members))], encode(alone))
        if self._tries("break", 0.1):
            self.log.write(acts.AskBreak(len(evening.tables)))
        return said

    def _post(self, body, now):
        replica = self.log.replica
        if self._tries("evening-double-sign", 0.08):
            others = sorted(replica.members - {replica.me})
            twin = self.evening.position.post(
                replica.pen, encode(Body(encode((acts.SitOut(),) * 2), ()))
            )
            replica.relay.send(others[: len(others) // 2], encode(twin))
        elif self._tries("unreadable-acts", 0.03):
            body = Body(b"\xc1", body.notices)
        self._post_honestly(body, now)
