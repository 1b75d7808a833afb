"""The sentences that the text and the page share. They hold names, so they are never markup."""

from collections.abc import Iterable

from p2p.phrases import bid_words, counted, face_words, listed, sentence
from p2p.ui.wording import CALL_NAMES
from protocol.audit.exhibits import Exhibit
from protocol.audit.verdict import Audit, Working
from protocol.engine.replay import PermittedCheat
from protocol.events import Fault, Lapsed
from protocol.games.liars_dice.events import Showdown
from protocol.games.liars_dice.options import LIARS_DICE
from protocol.games.underground.events import CallSettled
from protocol.log.messages import Kind, Will

KEYS_ADVICE = (
    "Anyone can make up a record under these names. The fingerprint is a quick check; to be "
    "sure, compare the keys with a copy that you trust."
)
PERMITTED = "These are part of the game. They are not faults, and do not change the verdict."

_WON_BY = {
    "last-seat": "as the last player left",
    "passed": "with all dice alike after passing",
    "received": "with all dice alike after receiving a cup",
    "rolled": "with all dice alike after the re-roll",
}
GROUNDS = {
    "double-sign": "An honest program never signs both of these.",
    "invalid-entry": "This Entry does not fit the blocks before it.",
    "illegal-move": "This Entry opens a sealed move that the rules did not allow.",
    "false-opening": "The key in this Entry does not give what its signer had published.",
    "false-dice": "This Entry does not match the roll that its signer was bound to.",
    "weak-key": "The key in this Entry is one of the few that X25519 cannot use.",
    "malformed-cup": "Its receiver showed the key to this Entry's cup, which opens no legal pass.",
    "false-complaint": "The key in this Entry opens the message, and the message is in order.",
    "false-win": "This Entry holds the claim, and a secret that gives no winning hand.",
    "hidden-win": "Its signer's secret gives a winning hand here, and this Entry claims nothing.",
    "forge-cup": "Its signer's own secret gives the hand, and this Entry does not fit that hand.",
    "deny-guilt": "This Entry holds the denial, and the cups' sealed counts do not bear it out.",
    "false-will": "Opened with its holders' secrets, this will does not give its signer's.",
    "false-key": "The table that it signed holds the key, and the hash of the secret.",
}
DUTIES = {
    "seating-seal": "a sealed share for the seating",
    "seating-open": "the opening of a share for the seating",
    "roll-seal": "a sealed roll",
    "roll-open": "the opening of a share of the roll",
    "turn": "a move, or a yield to one",
    "move-open": "an Entry for the opening of a move",
    "showdown": "an Entry for the showdown, where dice are opened",
    "pass": "a sealed pass",
    "cup": "a cup",
    "claim": "a claim, or word that there is none",
    "reroll": "a sealed re-roll and call",
    "reroll-open": "the opening of a re-roll and call",
    "show-cup": "an Entry for the showing of an empty cup",
    "answer": "an Entry for the answer to an accusation",
    "verdict": "an Entry for the accuser's verdict",
    "claim-rolled": "a claim, or word that there is none",
}


def working_of(audit: Audit) -> Working:
    if audit.working is None:
        raise ValueError("a damaged record has nothing to explain")
    return audit.working


def names(audit: Audit, seats: Iterable[int]) -> str:
    return listed(audit.seats[seat] for seat in seats)


def run_by(audit: Audit, seat: int) -> str:
    game = working_of(audit).game
    return game.table.entrants[game.signers[seat]].run_by


def headline(audit: Audit) -> str:
    """What the verdict means for this game."""
    match audit.verdict:
        case "damaged":
            return f"{sentence(audit.message[:1].upper() + audit.message[1:])} Nobody is blamed."
        case "faults":
            at_fault = sorted({fault.seat for fault in audit.faults})
            return f"Signed evidence shows that {names(audit, at_fault)} broke the protocol."
        case "unfinished":
            return "The record is sound as far as it goes, but the game did not end in it."
        case "unverified":
            return "The game ended and no fault shows, but not every hand could be checked."
    checked = "every showdown" if audit.game == LIARS_DICE else "every pass and roll"
    return f"The game ended, every signature holds, and {checked} checks out."


def outcome(audit: Audit) -> list[str]:
    """How the game ended, and everything that qualifies that."""
    lines = []
    if audit.winners:
        verb = "won" if len(audit.winners) == 1 else "shared the win"
        lines.append(f"{names(audit, audit.winners)} {verb}, {_WON_BY[audit.reason or '']}.")
    elif audit.reason == "round-limit":
        lines.append(f"A draw: nobody won in {counted(int(audit.rules['rounds']), 'round')}.")
    elif audit.reason:
        lines.append("A draw: nobody was left.")
    if audit.result == "tainted":
        lines.append("The game is tainted by forged dice, so it does not count.")
    if audit.fork is not None:
        lines.append(
            f"The copies fork at step {audit.fork}: they hold different final blocks for it. "
            "Neither side stands, so the game has no result and is told only up to there."
        )
    if audit.unverified:
        lines.append(
            f"No secret came from {names(audit, audit.unverified)}, so those dice are unchecked. "
            "To supply it, audit this record together with that player's own copy, written by "
            "`undercup export --with-secret`."
        )
    if owed := audit.owed:
        what = DUTIES[owed.phase] if owed.what == "entry" else "a Commit to its block"
        lines.append(f"The game stopped in step {owed.step}.")
        if owed.seats:
            lines[-1] += (
                f" {names(audit, owed.seats)} owed {what}. That is only what had reached the "
                "maker of this record, and is no fault: another player's copy may hold more."
            )
    return lines


def absence(audit: Audit, seat: int) -> str:
    step = working_of(audit).game.referee.gone[seat].step
    return (
        f"{audit.seats[seat]} was voted out as absent in step {step}. That is no fault: silence "
        "proves nothing, since a lost connection looks the same."
    )


def call_line(audit: Audit, call: Showdown | CallSettled | Lapsed) -> str:
    caller, kind = audit.seats[call.caller], CALL_NAMES[call.call]
    if isinstance(call, Showdown):
        found = bid_words(call.count, call.face) if call.count else f"no {face_words(call.face)}"
        return (
            f"{caller} called {kind} against {audit.seats[call.bidder]}'s bid of "
            f"{bid_words(call.amount, call.face)}. The count was {found}, so "
            f"{audit.seats[call.loser]} lost a die."
        )
    made = f"{caller} called {kind} on {audit.seats[call.accused]}"
    if isinstance(call, Lapsed):
        return f"{made}. The call lapsed and cost nobody, because a player had left."
    return f"{made}, and {audit.seats[call.loser]} lost the call and was out."


def fault_line(audit: Audit, fault: Fault) -> str:
    return f"{audit.seats[fault.seat]} {fault.detail} ({fault.kind}, step {fault.step})."


def grounds(fault: Fault) -> str:
    """Why the exhibits prove the fault."""
    return GROUNDS[fault.kind]


def exhibit_line(exhibit: Exhibit) -> str:
    if isinstance(exhibit, Will):
        return f"Will made in step {exhibit.step}, in {counted(len(exhibit.pieces), 'piece')}"
    subject = exhibit.subject.hex()
    if exhibit.kind == Kind.ENTRY:
        return f"Entry for step {exhibit.step}, with the hash {subject}"
    cites = f", citing ballot {exhibit.cites}" if exhibit.kind == Kind.VOTE else ""
    return (
        f"{exhibit.kind.name.title()} in ballot {exhibit.ballot} of step {exhibit.step}{cites}, "
        f"for the block {subject}"
    )


def cheat_line(audit: Audit, cheat: PermittedCheat) -> str:
    name, neighbour = audit.seats[cheat.seat], audit.seats[cheat.neighbour]
    if cheat.kind == "accomplice":
        return f"{name} kept quiet about {neighbour}'s empty cup, as an accomplice."
    what = f"passed {neighbour} an empty cup" if cheat.kind == "empty-cup" else "kept no dice"
    if cheat.caught_by is None:
        return f"{name} {what}, and was not caught."
    return f"{name} {what}, and was caught by {audit.seats[cheat.caught_by]}."


def no_cheats(audit: Audit) -> str:
    """What an empty list of permitted cheats means."""
    revealed = working_of(audit).revealed
    hands = revealed.hands.values() if revealed else ()
    if sum(not hand.forged for hand in hands) == len(audit.seats):
        return "None: nobody passed an empty cup or kept no dice."
    return "None in the hands that can be followed."
