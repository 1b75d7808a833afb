"""The evening page's section on what one game comes to."""

from collections import Counter
from itertools import combinations, product

from tests.audit.verifier.facts import GAVE_UP, STOOD_DOWN, is_most
from tests.audit.verifier.log import Log

NO_WORDS = [""] * 256  # an evening has no use for fingerprints


def proofs_between(one, other):
    """Against those whose Statements in two copies contradict each other."""
    held = [
        log.statements + [said for i in log.items if i[0] == 30 for said in i[1] + i[2]]
        for log in (one, other)
    ]
    return [[2, *pair] for pair in product(*held) if one.is_proof(*pair)]


class Result:
    def __init__(self, facts, table, copies):
        self.facts, self.table, fork = facts, table, facts.forks.get(table.id)
        logs = {data: Log(data) for data in copies}
        longest = max(logs, key=lambda data: logs[data].step)
        self.log = log = logs[longest]
        log.items = log.items + [i for each in logs.values() for i in each.items if i[0] in (2, 9)]
        proofs = [item for item in log.items if item[0] == 2]
        if fork:
            sides = [Log(longest, steps=block[1]) for block in fork]
            for side, block in zip(sides, fork, strict=True):
                side.check_block(*block[1:])
            shown = proofs_between(*sides)
            assert shown and sides[0].step == sides[1].step and sides[0].parents != sides[1].parents
            proofs += shown
        else:
            assert all(each.parents == log.parents[: each.step + 1] for each in logs.values())
        found = log.verdict(NO_WORDS)
        contradict = any(proofs_between(*pair) for pair in combinations(logs.values(), 2))
        self.verdict = "faults" if contradict else found["verdict"]
        self.stake = int(log.rules["stake"])
        keys = [table.keys[signer] for signer in log.signers]
        self.players = [key for s, key in enumerate(keys) if log.game.gone.get(s) != (0, "absent")]
        proven = {table.keys[proof[1][4]] for proof in proofs}
        in_play, replayed = [f[1] for f in log.game.faults], [f["seat"] for f in found["faults"]]
        blamed = {keys[seat] for seat in (replayed if log.game.outcome else in_play)}
        self.at_fault = (proven | blamed).intersection(self.players)
        self.owing = {keys[seat] for seat in found["owing"]}
        self.wins, self.pending, self.chips = [], [], Counter()
        named = None if fork else self.named()
        self.is_cut_short = bool(fork) or named is not None or not found["result"]
        if fork:
            self.players, self.at_fault, self.owing = table.keys, proven, set()
        elif named is not None:
            self.owing = set()
            self.pay(self.stake, named, set(self.players) - named - self.at_fault)
        elif found["result"] == "unverified":
            self.pending = [keys[seat] for seat in found["winners"]]
        elif found["result"] == "verified":
            self.wins = [keys[seat] for seat in found["winners"]]
            self.pay(self.stake, self.players, self.wins)
        fined = self.at_fault | self.owing
        self.pay(self.stake * len(self.players), fined, set(self.players) - fined)

    def pay(self, each, payers, payees):
        payers, payees = ([key for key in self.players if key in who] for who in (payers, payees))
        if payees:
            share, odd = divmod(each * len(payers), len(payees))
            self.chips.subtract(dict.fromkeys(payers, each))
            self.chips.update({key: share + (place < odd) for place, key in enumerate(payees)})

    def named(self):
        """Those named at the highest step, or None if the game was not given up."""
        table, log, steps = self.table, self.log, {}
        entries = [(table.voice(table.keys[s[4]]), s[2]) for s in log.statements if s[1] == 0]
        closers = {voice for voice, at in entries if log.game.outcome and at == log.step - 1}
        for signer, game, step, missing in self.facts.said[GAVE_UP]:
            played_on = {voice for voice, at in entries if at > step}
            stands = signer in table.people - played_on - closers
            if game == table.id and stands and not self.facts.is_flooder(signer):
                steps.setdefault(step, []).append((signer, missing))

        def is_enough(group, step):
            has_an_entrant = any(table.voice(key) in group for key in table.keys)
            is_passed = closers or log.step - 1 > step
            return is_most(group, table.people) and (has_an_entrant or not is_passed)

        def is_named(key, step):
            naming = [(signer, missing) for signer, missing in steps[step] if key in missing]
            groups = (
                {s for s, m in naming if signer not in m and s not in missing}
                for signer, missing in naming
            )
            return any(is_enough(group, step) for group in groups)

        for step in sorted(steps, reverse=True):
            if named := {key for key in table.keys if is_named(key, step)}:
                return named
        signers = ({signer for signer, _ in steps[at] + steps.get(at + 1, [])} for at in steps)
        return set() if closers and any(is_enough(each, 0) for each in signers) else None

    def leads_to(self, other):
        """Whether the other is a successor, given that this game does not end its match."""
        rules = [(each.log.name, each.log.rules) for each in (self, other)]
        carrying = other.table.carrying.intersection(other.players)
        stood_down = self.facts.said[STOOD_DOWN]
        carriers = {
            key
            for key in set(self.players) - self.at_fault
            if key in self.table.people
            and (key in carrying or (key, self.table.id, True) not in stood_down)
        }
        is_alike = other.table.extends == self.table.id and rules[0] == rules[1]
        return is_alike and is_most(carrying, carriers)
