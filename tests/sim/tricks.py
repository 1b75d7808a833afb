"""Ways to sign a move that an honest program would not."""

import msgpack
from msgspec.structs import replace

from protocol.crypto import private
from protocol.dice import FACES
from protocol.encoding import encode
from protocol.engine.rolling import Opening
from protocol.games.liars_dice.steps import (
    CALL_BLUFF,
    ClearMove,
    Quote,
    SealedMove,
    following,
    read_following,
)
from protocol.games.underground import steps
from protocol.log.messages import Entry, read_body

WEAK_KEYS = (bytes(32), b"\x01" + bytes(31), b"\x09" + bytes(30) + b"\x80")
OPENING_PHASES = ("seating-open", "roll-open", "showdown")


def tricks_for(player, others, move, rng):
    """Yields (name, move, sure): with `sure`, a final block that holds it must name its author.

    `others` are the Entries that have already come for this step, and `move` is the honest one.
    """
    referee, seat = player.referee, player.seat
    phase = referee.phase
    yield "junk-move", b"\xc1" + rng.randbytes(rng.randrange(40)), True
    yield "no-move", None, False
    copies = [copied for entry in others if (copied := _move_of(entry))]
    if copies:
        yield "copy", rng.choice(copies), phase in OPENING_PHASES
    if phase in OPENING_PHASES and move:
        yield "false-opening", _with_a_false_key(move, rng), True
    if phase == "turn":
        yield "illegal-bid", _as_now(player, _sealed_or_clear(player, bytes((1, 200, 7)))), False
        yield "false-quote", encode(Quote(Entry(0, b"", rng.randbytes(64)))), True
        yield "bluff", _as_now(player, CALL_BLUFF), False
        if seat == referee.bidding.turn and not referee.is_in_the_clear:
            yield "clear-move", _as_now(player, encode(ClearMove(bytes((2, 0, 0))))), True
    if sealed_turn := getattr(referee, "sealed_turn", None):
        yield from _tricks_at_an_opening(player, seat == sealed_turn.bidding.turn, move, rng)
    if phase == "pass" and move:
        weak = replace(steps.read_pass(move), cup_key=rng.choice(WEAK_KEYS))
        yield "weak-key", encode(weak), True
        yield "forge-cup", player.seal_pass((min(FACES, key=player.hand.dice.count),) * 3), False
        yield "oversize-cup", player.seal_pass((1,) * 200), False
    if phase == "cup":
        yield "garbage-cup", encode(steps.CupMessage(rng.randbytes(steps.CUP_BYTES))), False
        passes = referee.rounds[-1]
        key = passes.sealed[passes.receiver(seat)].cup_key
        wrong = private.encrypt(rng.randbytes(64), key, passes.binding("cup", seat))
        yield "garbage-cup", encode(steps.CupMessage(wrong)), False
    if phase in ("claim", "claim-rolled") and not move:
        yield "false-win", encode(steps.WinClaim(player.secret)), True
        yield "false-win", encode(steps.WinClaim(rng.randbytes(32))), True
        cup_key = player.key("cup-key", referee.rounds[-1].step)
        yield "false-complaint", encode(steps.Show(cup_key)), not player.hand.forged
    if phase in ("claim", "claim-rolled") and move:
        yield "stay-silent", b"", False
    if phase == "reroll" and move:
        sealed = steps.read_reroll(move)
        call = bytes((rng.randrange(4), rng.randrange(3)))
        yield "odd-call", encode(replace(sealed, call=player.seal("call", call))), False
        which = player.seal("roll", rng.randbytes(steps.DICE_WIDTH))
        yield "forge-roll", encode(replace(sealed, roll=replace(sealed.roll, roll=which))), False
    if phase == "reroll-open":
        weak = replace(steps.read_opened(move), answer_key=rng.choice(WEAK_KEYS))
        yield "weak-key", encode(weak), True
    if phase == "answer" and seat == referee.settling.call.accused:
        noise = rng.randbytes(steps.denial_bytes(referee.round_of_deal))
        yield "garbage-denial", encode(steps.Denial(noise)), False
        if not player.hand.forged:
            yield "deny-guilt", player.deny(), False
    if phase == "verdict" and seat == referee.settling.call.caller and not move:
        answer_key = player.key("answer-key", referee.settling.sealed_at)
        yield "false-complaint", encode(steps.Show(answer_key)), True


def _tricks_at_an_opening(player, is_mover, move, rng):
    referee = player.referee
    if not referee.overlaps:
        if is_mover:
            yield "false-opening", encode(Opening(rng.randbytes(32))), True
        return
    yield "false-key-to-a-move", following(rng.randbytes(32), CALL_BLUFF), True
    yield "feigned-ignorance", b"", is_mover
    if is_mover:
        yield "calls-its-own-move", following(read_following(move).key, CALL_BLUFF), True
    elif referee.previewed:
        yield "call-without-the-key", CALL_BLUFF, True
        if referee.phase == "showdown":
            yield "key-without-dice", following(referee.previewed.key, b""), True


def _as_now(player, move):
    previewed = player.referee.previewed
    return following(previewed and previewed.key, move)


def _sealed_or_clear(player, packed):
    is_clear = player.referee.is_in_the_clear
    return encode(ClearMove(packed) if is_clear else SealedMove(player.seal("move", packed)))


def _with_a_false_key(move, rng):
    """Changes a key, a roll secret or a share, and keeps the move's shape."""
    fields = msgpack.unpackb(move)
    at = rng.choice([at for at, each in enumerate(fields) if isinstance(each, bytes)])
    is_key = len(fields[at]) == 32
    fields[at] = rng.randbytes(32) if is_key else _with_a_false_key(fields[at], rng)
    return msgpack.packb(fields)


def _move_of(entry):
    try:
        return read_body(entry.body).move
    except Exception:
        return None
