"""Explains a call of Underground Movement."""

from collections.abc import Iterator

from p2p.games.underground.story import revealed_of
from p2p.kit.report.explanation import Explanation, Hashed, commitment, departure, signed_entry
from p2p.kit.report.facts import working_of
from p2p.phrases import dice_count, dice_words
from protocol.audit import Audit
from protocol.audit.exhibits import entry_of
from protocol.crypto.hashes import Binding
from protocol.games.underground.events import CallSettled
from protocol.games.underground.history import OpenCup, Passes
from protocol.games.underground.referee import UndergroundReferee


class AccusationExplainer:
    def __init__(self, audit: Audit, call: CallSettled) -> None:
        self._audit, self._call = audit, call
        self._working = working_of(audit)
        referee = self._working.game.referee
        assert isinstance(referee, UndergroundReferee)
        self._referee = referee
        self._settlement = next(each for each in referee.settlements if each.settled == call)
        self._passes = self._settlement.passes
        self._caller, self._accused = audit.seats[call.caller], audit.seats[call.accused]
        self._told = Explanation()

    def explain(self) -> Explanation:
        call, settlement, told = self._call, self._settlement, self._told
        charge = "passed an empty cup" if call.call == "empty-cup" else "kept no dice in the pass"
        told.said.append(
            f"Step {settlement.sealed_at + 1}: {self._caller} said that {self._accused} {charge} "
            f"in round {call.round}."
        )
        binding = Binding(self._passes.table, "call", call.caller, settlement.sealed_at)
        what = f"The key to {self._caller}'s sealed call"
        told.hashes.append(commitment(what, settlement.call_key, binding))
        told.committed += [
            f"Step {self._passes.step}: {self._accused} sealed the count and the faces of the "
            "pass, before seeing any cup.",
            f"Step {settlement.sealed_at}: {self._caller} sealed the call, before seeing anyone "
            "else's call or the re-roll.",
        ]
        if call.call == "empty-cup":
            self._empty_cup()
        else:
            self._no_dice()
        told.ruling.append(f"So {self._audit.seats[call.loser]} loses the call, and is out.")
        told.afterwards += self._truth()
        told.hashes = list(dict.fromkeys(told.hashes))  # a denial opens the pass in dispute again
        return told

    def _left(self, seat: int) -> str | None:
        return departure(self._working.game, seat, self._settlement.settled_at)

    def _cite_entry(self, seat: int, step: int | None, what: str) -> None:
        block = self._working.blocks[step] if step is not None else None
        if block and (entry := entry_of(block, self._working.game.signers[seat])):
            name = self._audit.seats[seat]
            self._told.hashes.append(signed_entry(f"{name}'s Entry for step {step}, {what}", entry))

    def _count(self, passes: Passes, passer: int, key: bytes) -> Hashed:
        what = (
            f"The key to {self._audit.seats[passer]}'s count of "
            f"{passes.open_count(passer, key)} in round {passes.round}"
        )
        return commitment(what, key, passes.binding("count", passer))

    def _cite_pass(self) -> None:
        """The seals of the pass in dispute, and their keys once the secrets have shown them."""
        passes, accused = self._passes, self._call.accused
        sealed = passes.sealed[accused]
        seals = (
            f"the pass in dispute, whose count has the seal {sealed.count.commitment.hex()}, and "
            f"whose faces have the seal {sealed.faces.commitment.hex()}"
        )
        self._cite_entry(accused, passes.step, seals)
        revealed = revealed_of(self._audit)
        if cup := revealed.cup(passes, accused) if revealed else None:
            self._cite_cup(cup)

    def _cite_cup(self, cup: OpenCup) -> None:
        passes, accused = self._passes, self._call.accused
        faces = f"The key to {self._accused}'s faces"
        self._told.hashes += [
            self._count(passes, accused, cup.count_key),
            commitment(faces, cup.faces_key, passes.binding("faces", accused)),
        ]

    def _empty_cup(self) -> None:
        settlement, told, call = self._settlement, self._told, self._call
        at = f"Step {settlement.settled_at}"
        told.ruling.append(
            "The receiver of an empty cup may call it, and must then show the cup. The passer is "
            "out if it is empty. A caller who shows no empty cup loses."
        )
        key = settlement.shown_key
        cup = self._passes.open_cup(call.caller, key) if key else None
        if cup is None:
            left = self._left(call.caller) or "left"
            told.opened.append(f"{at}: {self._caller} {left}, and showed no empty cup.")
            return
        told.opened.append(
            f"{at}: {self._caller} published the one-time key to the cup that {self._accused} had "
            f"signed in step {self._passes.step + 1}. The cup holds the keys to the sealed pass, "
            "and they open it to a count of 0 dice."
        )
        self._cite_entry(call.caller, settlement.settled_at, "which shows the cup")
        self._cite_cup(cup)

    def _no_dice(self) -> None:
        settlement, told, call = self._settlement, self._told, self._call
        at = f"Step {settlement.settled_at}"
        told.ruling.append(
            "What counts is whether this round's pass emptied the accused's hand, whatever came in "
            "afterwards. If so, the accused is out; otherwise the accuser is."
        )
        self._cite_pass()
        if settlement.denial is None:
            if left := self._left(call.accused):
                told.opened.append(f"{at}: {self._accused} {left}, and gave no valid denial.")
                told.ruling.append("A party who leaves without answering loses.")
            else:
                told.said.append(f"{at}: {self._accused} conceded, by signing an empty answer.")
                told.opened.append("Nothing: a concession needs no proof.")
                self._cite_entry(call.accused, settlement.settled_at, "the concession")
            return
        told.said.append(f"Step {settlement.denied_at}: {self._accused} denied it.")
        told.opened.append(
            f"Step {settlement.denied_at}: {self._accused} sent {self._caller} alone a proof: the "
            "keys to the count of every cup passed and received, and no face."
        )
        self._cite_entry(call.accused, settlement.denied_at, "the denial")
        if settlement.shown_key:
            self._shown_denial(settlement.shown_key)
        elif left := self._left(call.caller):
            told.opened.append(f"{at}: {self._caller} {left}, and showed no flaw in the proof.")
            told.ruling.append("A party who leaves without answering loses.")
        else:
            told.said.append(f"{at}: {self._caller} accepted the proof, and so conceded.")
            self._cite_entry(call.caller, settlement.settled_at, "the concession")

    def _shown_denial(self, key: bytes) -> None:
        settlement, told, referee = self._settlement, self._told, self._referee
        kept = settlement.dice_kept(referee.rounds, referee.rules.dice, key)
        finding = "It does not open the sealed counts to a possible hand."
        if kept is not None:
            finding = f"{self._sum(key)} That leaves {dice_count(kept)}."
        told.opened.append(
            f"Step {settlement.settled_at}: {self._caller} published the one-time key to that "
            f"proof, so that everyone could read it. {finding}"
        )
        told.ruling.append("A false denial is also a protocol fault (deny-guilt).")
        self._cite_entry(self._call.caller, settlement.settled_at, "which shows the proof")

    def _sum(self, answer_key: bytes) -> str:
        """The counts in a denial whose keys all fit."""
        keys = self._settlement.count_keys(self._referee.rounds, answer_key)
        assert keys, "a denial that adds up can be read"
        terms = [f"started with {self._referee.rules.dice}"]
        for way, passes, passer, key in keys:
            terms.append(f"{way} {passes.open_count(passer, key)}")
            self._told.hashes.append(self._count(passes, passer, key))
        return f"By its counts, {self._accused} {', '.join(terms)}."

    def _truth(self) -> Iterator[str]:
        revealed, accused = revealed_of(self._audit), self._call.accused
        played = revealed.played(self._passes, accused) if revealed else None
        if played:
            held, passed, kept = (
                dice_words(dice) if dice else "no dice"
                for dice in (played.held, played.passed, played.kept)
            )
            yield f"{self._accused} held {held}, passed {passed} and kept {kept}."
            is_true = not (played.passed if self._call.call == "empty-cup" else played.kept)
            yield f"The call was {'true' if is_true else 'false'}."
        elif not self._settlement.shown_key:
            yield f"{self._accused}'s hand cannot be followed, so the truth is not known."
