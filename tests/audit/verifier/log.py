"""The page's sections on the table, the log, wills and the verdict. Damage fails an assertion."""

from functools import reduce
from math import inf

import msgpack

from tests.audit.verifier.game import Seating
from tests.audit.verifier.liars_dice import LiarsDice
from tests.audit.verifier.underground import Underground
from tests.audit.verifier.values import (
    KDF,
    H,
    Invalid,
    L,
    decode,
    decrypt,
    frames,
    is_signed,
    need,
    public,
    xor,
)


def _rules(text):
    return dict(each.split("=") for each in f"{text} turn=120 grace=30 wins=1 stake=0".split())


_BIDDING = "dice=5 lower-face=on spot-on=on"
DEFAULTS = {
    "liars-dice": _rules(
        f"{_BIDDING} wild=none out-of-turn=on half-wilds=off wild-opening=on opener=winner "
        "calza=off palifico=off"
    ),
    "dudo": _rules(
        f"{_BIDDING} wild=1 out-of-turn=off half-wilds=on wild-opening=off opener=loser "
        "calza=on palifico=on"
    ),
    "underground": _rules("dice=5 pass-limit=first-round rounds=20 two-seats=off"),
}


class Log:
    def __init__(self, data, steps=inf):
        """Plays the record's blocks, or only those of its first `steps` steps."""
        form, (table, signatures), *self.items, close = frames(data)
        self.version, self.name, listed, self.entrants, _, previous = table
        assert form in (1, 3) and close == [31] and self.version in (1, 2, 3)
        self.played, self.people, self.statements = None, {}, []
        if form == 3:
            self.check_origin(previous, *self.items.pop(0))
        assert self.version == 1 or listed == sorted(listed)
        assert self.name in DEFAULTS and dict(listed).keys() <= DEFAULTS[self.name].keys()
        self.rules = DEFAULTS[self.name] | dict(listed)
        self.takes_wills = self.version >= 3 and self.name == "underground"
        self.id = H("table", msgpack.packb(table))
        self.signers = list(range(len(self.entrants)))  # by seat
        assert all(self.signed(signer, signatures[signer], "join") for signer in self.signers)
        self.parents, self.members = [self.id], set(self.signers)
        self.game = self.seating = Seating(self, "seating-seal")
        for tag, *fields in self.items:
            if tag == 4:
                if self.step < steps:
                    self.check_block(*fields)
            elif tag in (7, 8):
                label = "chat" if tag == 7 else "will"
                assert self.signed(fields[0], fields[-1], label, *fields[:-1])
            elif tag == 2:
                assert self.is_proof(*fields)
            elif tag == 9:
                assert self.is_secret(*fields)
            else:
                assert tag == 30 and all(map(self.is_authentic, fields[0] + fields[1]))

    @property
    def step(self):
        return len(self.parents) - 1

    def check_origin(self, previous, tag, deal, cards):
        assert tag == 34 and (deal is None or H("deal", msgpack.packb(deal)) == previous)
        seats = [card[1] for card in cards]
        assert seats == sorted({entrant[2] for entrant in self.entrants}.intersection(seats))
        for tag, seat, person, time, by_seat, by_person in cards:
            said = L("card", seat, person, time)
            assert (
                tag == 33 and is_signed(seat, by_seat, said) and is_signed(person, by_person, said)
            )
            self.people[seat] = person
        times = [each[3] for each in (deal[5] if deal else cards) if each[3]]
        self.played = sorted(times)[(len(times) - 1) // 2] if times else None

    def signed(self, signer, signature, label, *parts):
        return is_signed(self.entrants[signer][2], signature, L(label, self.id, *parts))

    def is_secret(self, signer, secret):
        return self.entrants[signer][5] == H("game-secret", self.entrants[signer][2], secret)

    def is_authentic(self, statement):
        _, *said, signature = statement
        return said[4] <= 1000 and self.signed(said[3], signature, "statement", *said)

    def says(self, kind, signer, signature, ballot, subject, cites=-1):
        place = (self.step, self.parents[-1])
        self.statements.append([1, kind, *place, signer, ballot, subject, cites, signature])
        return self.is_authentic(self.statements[-1])

    def is_entry(self, signer, body, signature):
        return self.says(0, signer, signature, 0, H("entry", body))

    def is_proof(self, first, second):
        one, other = sorted((first, second))
        is_twin = (one[1], one[5]) == (other[1], other[5]) and one[6:8] != other[6:8]
        unlocks = (one[1], other[1]) == (1, 2) and other[7] < one[5] < other[5]
        contradict = one[3:5] == other[3:5] and (is_twin or unlocks)
        return contradict and self.is_authentic(one) and self.is_authentic(other)

    def step_of_proof(self, first, otherwise):
        step, parent = first[2:4]
        parents = self.parents[:-1] if self.game.outcome else self.parents
        return step if self.version == 1 or parents[step : step + 1] == [parent] else otherwise

    def is_quorum(self, signed):
        players = {self.signers[seat] for seat in self.game.players}
        margins = [
            2 * sum(signer in group for signer, _ in signed) - len(group)
            for group in (players, self.members - players)
        ]
        return margins > [0, 0]

    def check_block(self, step, parent, entries, certificates, commits):
        assert (step, parent) == (self.step, self.parents[-1]) and not self.game.outcome
        for signed in (entries, commits, *(votes for *_, votes in certificates)):
            signers = [each[0] for each in signed]
            assert signers == sorted(self.members.intersection(signers))
        head = H("block", self.id, parent, [[each[0], H("entry", each[1])] for each in entries])
        ballot = cited = certificates[0][0] if certificates else 0
        assert self.is_quorum(commits) and (ballot or len(commits) == len(self.members))
        assert all(self.says(1, *signed, ballot, head) for signed in commits)
        for voted, cites, votes in certificates:
            assert voted == cited and self.is_quorum(votes)
            assert all(self.says(2, *signed, voted, head, cites) for signed in votes)
            cited = cites
        assert cited == -1 or (cited == 0 and len(entries) == len(self.members))
        assert all(self.is_entry(*entry) for entry in entries)
        self.bodies = {signer: body for signer, body, _ in entries}
        self.play()
        self.parents.append(head)

    def body(self, data):
        move, notices = decode(data, [bytes, list], [None, list])
        for notice in notices:
            if notice[0] == 8:
                _, signer, _, pieces, signature = notice
                need(self.takes_wills and signer in self.members)
                need(all(holder < len(self.entrants) for holder, _ in pieces))
                need(self.signed(signer, signature, "will", *notice[1:-1]))
            elif notice[0] == 2:
                need(self.is_proof(*notice[1:]) and notice[1][4] in self.members)
            else:
                need(notice[1:4] == [4, 0, self.id] and notice[4] in self.members)
                need(self.is_authentic(notice))
        return move, notices

    def play(self):
        game, moves, proofs, resigned, invalid = self.game, {}, {}, set(), {}
        players, wills = {self.signers[seat] for seat in game.players}, []
        for signer, body in self.bodies.items():
            seat = self.signers.index(signer)
            try:
                move, notices = self.body(body)
                resigned |= {notice[4] for notice in notices if notice[0] == 1}
                wills += [notice[1:4] for notice in notices if notice[0] == 8]
                for _, first, _ in (notice for notice in notices if notice[0] == 2):
                    proofs.setdefault(first[4], first)
                if move is None:
                    need(any(notice[0] != 8 for notice in notices) and game.phase in game.SEALING)
                elif seat in game.players:
                    moves[seat] = game.read(seat, move)
                else:
                    need(move == b"")
            except Invalid as fault:
                invalid[signer] = fault.args[0]
        removed = {*proofs, *invalid, *resigned, *self.members - self.bodies.keys()}
        for signer in removed:
            seat = self.signers.index(signer)
            if signer in proofs:
                game.blame(seat, "double-sign", self.step_of_proof(proofs[signer], self.step))
            if signer in invalid:
                game.blame(seat, invalid[signer])
            game.remove(seat, "resigned" if signer in resigned else "absent")
        self.take_wills(wills, players, resigned - {*proofs, *invalid})
        game.play(moves, bool(removed))
        self.members -= removed | {self.signers[seat] for _, seat, _ in game.faults}
        if game is self.seating and game.signers:
            self.sit_down()
        if self.game is not self.seating and len(self.game.players) <= 1:
            self.game.outcome = self.game.outcome or (sorted(self.game.players), "last-seat")

    def take_wills(self, wills, players, resigned):
        fitting = {}
        for signer, step, pieces in wills:
            is_leaving = signer not in players or signer in resigned
            if is_leaving and [holder for holder, _ in pieces] == sorted(players - {signer}):
                fitting.setdefault(signer, (step, pieces))
        for signer, will in fitting.items():
            if signer not in players or len(players & fitting.keys()) == 1:
                self.game.wills.setdefault(self.signers.index(signer), will)

    def sit_down(self):
        before, self.signers = self.seating, self.seating.signers
        self.game = (Underground if self.name == "underground" else LiarsDice)(self, before.opener)
        seat_of = self.signers.index
        self.game.faults = [(step, seat_of(signer), kind) for step, signer, kind in before.faults]
        self.game.gone = {seat_of(signer): how for signer, how in before.gone.items()}
        self.game.players -= self.game.gone.keys()

    def wills(self):
        """By signer, those that are judged."""
        if self.takes_wills:
            return {self.signers[seat]: will for seat, will in self.game.wills.items()}
        return {item[1]: item[2:4] for item in self.items if item[0] == 8}

    def owes(self, seat, known, faults):
        signer = self.signers[seat]
        if (will := self.wills().get(signer)) is None:
            return True
        is_false = any(fault[1:] == (seat, "false-will") for fault in faults)
        if self.takes_wills or is_false:
            return is_false
        out_at = [self.game.gone.get(self.signers.index(s), [inf])[0] for s in sorted(self.signers)]
        lacking = dict(will[1]).keys() - known.keys()
        return not (lacking and all(out_at[holder] > out_at[signer] for holder in lacking))

    def secrets(self, faults):
        """By signer, those that are known. Adds the faults that they show."""
        known = {item[1]: item[2] for item in self.items if item[0] == 9} | self.game.claimed
        wills = self.wills()

        def is_false_key(signer):
            return public(KDF(known[signer], "will-key")) != self.entrants[signer][4]

        def false_will(signer, step):
            seat = self.signers.index(signer)
            went_out = self.game.gone.get(seat, [self.step - 1])[0]
            faults.add((step if self.version == 1 else went_out, seat, "false-will"))

        for signer, (step, pieces) in list(wills.items()):
            holders = [holder for holder, _ in pieces]
            if self.version == 2 and not (holders and holders == sorted({*holders} - {signer})):
                false_will(signer, step)
                del wills[signer]
        while ready := [s for s, will in wills.items() if dict(will[1]).keys() <= known.keys()]:
            step, pieces = wills.pop(signer := ready[0])
            binding = (self.id, "will", signer, step)
            parts = [decrypt(piece, KDF(known[h], "will-key"), binding) for h, piece in pieces]
            if all(parts) and self.is_secret(signer, secret := reduce(xor, parts, bytes(32))):
                known[signer] = secret
            elif not any(is_false_key(holder) for holder, _ in pieces):
                false_will(signer, step)
        faults |= {(0, self.signers.index(s), "false-key") for s in known if is_false_key(s)}
        return known

    def verdict(self, words):
        game, unknown, owing, is_forged = self.game, [], [], False
        winners, reason = game.outcome or ([], None)
        faults = set(game.faults)
        for _, first, _ in (item for item in self.items if item[0] == 2):
            seat = self.signers.index(first[4])
            if not any(fault[1:] == (seat, "double-sign") for fault in faults):
                faults.add((self.step_of_proof(first, max(0, self.step - 1)), seat, "double-sign"))
        if isinstance(game, Underground):
            known = self.secrets(faults)
            secrets = {self.signers.index(signer): secret for signer, secret in known.items()}
            hands = {seat: game.replay(seat, secret) for seat, secret in secrets.items()}
            faults |= {fault for hand in hands.values() for fault in hand.faults}
            needed = may_taint = set(range(len(self.signers)))
            if self.version >= 3:
                may_taint = game.dealt
                needed = game.dealt if winners and reason != "last-seat" else set(winners)
            is_forged = any(hands[seat].forged for seat in may_taint & hands.keys())
            unknown = sorted(needed - hands.keys()) if game.outcome else []
            owing = [seat for seat in unknown if self.owes(seat, known, faults)]
        verdicts = {"faults": faults, "unfinished": not game.outcome, "unverified": unknown}
        result = "tainted" if is_forged else "unverified" if unknown else "verified"
        absent = {seat for seat, (_, why) in game.gone.items() if why == "absent"}
        fingerprint = self.seating.signers and [words[byte] for byte in self.seating.fingerprint]
        return {
            "verdict": next((name for name, applies in verdicts.items() if applies), "clean"),
            "table": self.id.hex(),
            "head": self.parents[-1].hex(),
            "seats": [self.entrants[signer][0] for signer in self.signers],
            "fingerprint": fingerprint and " ".join(fingerprint),
            "winners": winners,
            "reason": reason,
            "result": result if game.outcome else None,
            "faults": [{"step": f[0], "seat": f[1], "kind": f[2]} for f in sorted(faults)],
            "absent": sorted(absent - {seat for _, seat, _ in faults}),
            "unverified": unknown,
            "owing": owing,
        }
