"""The promises, as checks on a simulated game."""

from contextlib import suppress
from functools import lru_cache
from itertools import combinations, pairwise

from protocol import events
from protocol.errors import Malformed
from protocol.games.liars_dice.events import BidMade, Showdown
from protocol.games.liars_dice.steps import CALL_BLUFF, read_following
from protocol.games.underground.events import CallSettled, Rolled
from protocol.journal import read_row
from protocol.log.chain import block_hash, entry_statement
from protocol.log.messages import (
    Block,
    KeyPiece,
    Kind,
    Posted,
    Proposal,
    Statement,
    read_body,
    read_item,
    read_packet,
)

FIXED_SIZE_PHASES = ("roll-seal", "roll-open", "pass", "cup", "reroll", "showdown")
FIXED_SIZE_PHASES += ("showdown that opens its call",)


class Broken(AssertionError):
    pass


def require(condition, promise, what):
    if not condition:
        raise Broken(f"{promise}: {what}")


class Wiretap:
    """Checks what honest seats send, independently of the protocol's own idea of a fault."""

    def __init__(self, world):
        self._world = world
        self._seen = set()
        self._said = {}  # by signer and parent
        self._sizes = {}  # by phase
        self._timed_out = set()
        self.shown = {}  # by round and then by honest seat: the step in which it showed its dice
        self.holders = {}  # by step: all who hold a piece of an honest seat's key
        self.released = {}  # by step: the honest seats that sent their piece on

    def listen(self, peer, sends):
        game = peer.node.game
        for packet in {packet for _, packet in sends}:
            for data in read_packet(packet).items:
                # A Status, tag 11, is by far the commonest item, and is neither signed nor secret.
                if data[1] != 11 and (peer.signer, data) not in self._seen:
                    self._seen.add((peer.signer, data))
                    self._hear(peer, game, read_item(data), data)

    def _hear(self, peer, game, item, data):
        if peer.keys.game_secret in data:
            may_tell = game.is_over or peer.node._player.hand.win
            require(may_tell, "P3", f"signer {peer.signer} gave its secret away in play")
        if isinstance(item, KeyPiece) and item.holder == peer.signer:
            self.released.setdefault(item.step, set()).add(peer.signer)
        elif isinstance(item, KeyPiece):
            self.holders.setdefault(item.step, {peer.signer}).add(item.holder)
        elif isinstance(item, Posted) and item.entry.signer == peer.signer:
            self._note_shown_dice(peer, game, item.step, data)
            self._check_size(game, item)
            item = entry_statement(item.step, item.parent, item.entry)
        elif isinstance(item, Proposal):
            item = item.vote
        if isinstance(item, Statement) and item.signer == peer.signer:
            self._check_consistent(item)

    def _note_shown_dice(self, peer, game, step, data):
        for deal in getattr(game.referee, "deals", ())[-1:]:
            if peer.node._player.key("roll", deal.roll.step) in data:
                self.shown.setdefault(deal.round, {}).setdefault(peer.seat, step)

    def _check_size(self, game, posted):
        phase, move = game.referee.phase, read_body(posted.entry.body).move
        if getattr(game.referee, "sealed_turn", None):
            phase = phase == "showdown" and "showdown that opens its call"
        if move and posted.step == game.position.step and phase in FIXED_SIZE_PHASES:
            size = self._sizes.setdefault(phase, len(move))
            require(size == len(move), "P3", f"Entries of a {phase} step differ in size")

    def _check_consistent(self, new):
        said = self._said.setdefault((new.signer, new.parent), [])
        for old in said:
            is_twin = (old.kind, old.ballot) == (new.kind, new.ballot) and old != new
            commit, vote = sorted((old, new), key=lambda statement: statement.kind)
            unlocks = (commit.kind, vote.kind) == (Kind.COMMIT, Kind.VOTE) and (
                vote.cites < commit.ballot < vote.ballot
            )
            require(not (is_twin or unlocks), "P7", f"signer {new.signer} contradicted itself")
        said.append(new)
        if new.kind == Kind.TIMEOUT:
            self._timed_out.add((new.parent, new.ballot))

    def watch(self, peer):
        agreement = peer.node.replica.agreement
        if agreement.ballot and self._world.plan.weather == "calm":
            position = agreement.position
            is_justified = (position.parent, agreement.ballot - 1) in self._timed_out
            require(
                is_justified or position.members.is_quorum(self._world.plan.cheats),
                "P6",
                "a ballot opened that no honest seat had asked for",
            )


@lru_cache(maxsize=4096)
def _block(data):
    row = read_row(data)
    return row if isinstance(row, Block) else None


def blocks_of(peer):
    return [block for data in peer.saved.keep if (block := _block(data))]


def find_fork(world):
    """Two processes, honest ones if possible, that hold different final blocks for one step."""
    table = world.signed.table.id
    cheats = [world.peers[signer] for signer in world.plan.cheats]
    everyone = [*world.honest, *cheats, *(twin for twin, _ in world.twins.values())]
    chains = {peer: blocks_of(peer) for peer in everyone}
    for pair in (*combinations(world.honest, 2), *combinations(everyone, 2)):
        last = min(len(chains[peer]) for peer in pair) - 1
        if last >= 0 and len({block_hash(table, chains[peer][last]) for peer in pair}) > 1:
            return pair
    return None


def check_afterwards(world):
    """Gives the honest peer that got furthest and its record's audit, unless there is a fork."""
    plan = world.plan
    for peer in world.honest:
        _check_own_view(world, peer)
    if fork := find_fork(world):
        is_split = plan.weather not in ("calm", "flat", "blackout")
        require(len(plan.cheats) + is_split >= 2 and plan.cheats, "P4", "the history forked")
        named = _named(world, world.audit(*fork))
        require(named, "P4", "the two records of a fork name nobody")
        return None, None
    furthest = max(world.honest, key=lambda peer: (bool(peer.end), len(blocks_of(peer))))
    verdict = world.audit(furthest)
    _check_cheats_are_named(world, furthest, verdict, _named(world, verdict))
    _check_agreement(world, furthest, verdict)
    _check_what_was_shown_early(world, verdict.working.game)
    _check_no_call_knew_the_raise(world, blocks_of(furthest))
    steps = verdict.working.game.position.step
    is_placed = plan.version == 1 or all(fault.step <= steps for fault in verdict.faults)
    require(is_placed, "P5", "a fault is reported outside the game")
    if plan.weather in ("calm", "blackout") and len(plan.cheats) <= 1:
        absent = {verdict.working.game.signers[seat] for seat in verdict.absent}
        require(absent <= plan.cheats.keys(), "P6", "an honest seat was voted out in fair weather")
    return furthest, verdict


def _named(world, verdict):
    require(verdict.verdict != "damaged", "P8", verdict.message)
    named = {verdict.working.game.signers[fault.seat] for fault in verdict.faults}
    require(named <= world.plan.cheats.keys(), "P5", f"the audit blames the honest: {verdict}")
    return named


def _check_own_view(world, peer):
    starts = peer.seen(events.Start)
    require(all(start == starts[0] for start in starts), "P7", "a restart changed the seating")
    dealt = {}
    for event in peer.seen(events.Round):
        require(dealt.setdefault(event.round, event) == event, "P7", "a restart changed the dice")
    for showdown in peer.seen(Showdown):
        mine = showdown.dice[peer.seat] if starts else ()
        if mine and showdown.round in dealt:
            require(mine == dealt[showdown.round].dice, "P8", "a showdown showed other dice")
    for fault in peer.seen(events.Fault) if starts else ():
        signer = int(starts[0].seats[fault.seat][1:])
        require(signer in world.plan.cheats, "P5", f"an honest seat was blamed: {fault}")


def _check_cheats_are_named(world, peer, verdict, named):
    blocks, game = blocks_of(peer), verdict.working.game
    for signer, mischief in world.mischief.items():
        for step, body, trick, sure in mischief.damning:
            entries = blocks[step].entries if step < len(blocks) else ()
            if not any((entry.signer, entry.body) == (signer, body) for entry in entries):
                continue
            passes = getattr(game.referee, "rounds", ())
            was_passed = trick == "forge-cup" and any(each.step == step for each in passes)
            is_opened = verdict.result and game.seat_of[signer] in verdict.working.conclusion.hands
            if sure or (was_passed and is_opened):
                require(signer in named, "P5", f"{trick} in step {step} went unnamed")


def _check_what_was_shown_early(world, game):
    """Dice are shown only for a call, and a bid is lost only if its maker leaves at once."""
    deals = getattr(game.referee, "deals", ())
    for deal, after in pairwise(deals):
        for seat, step in world.wiretap.shown.get(deal.round, {}).items():
            # A call is lost if all who knew of it are cut off. Nobody may play on those dice.
            is_void = not after.counts[seat] and after.dealt_at == step + 1
            require(deal.called or is_void, "P3", "dice were shown, and no call came of it")
    made = {bid for deal in deals for _, bid in deal.bids}
    for peer in world.honest:
        for bid in set(peer.seen(BidMade)) - made:
            if bid.round < len(deals):
                deal, after = deals[bid.round - 1 : bid.round + 1]
                has_left = not (after.counts[bid.seat] or deal.called)
                require(has_left, "P4", "a bid was shown, and the round went on without it")


def _check_no_call_knew_the_raise(world, blocks):
    """Once the honest have all sent their pieces the cheats have the key, so the move stands."""
    wiretap, cheats = world.wiretap, world.plan.cheats
    for block in blocks if len(cheats) <= 1 else ():
        holders = wiretap.holders.get(block.step)
        if holders and holders - cheats.keys() <= wiretap.released.get(block.step, set()):
            bodies = {entry.signer: read_body(entry.body) for entry in block.entries}
            is_whole = holders <= bodies.keys()
            is_quiet = not any(body.notices or _is_a_call(body.move) for body in bodies.values())
            require(is_whole and is_quiet, "P3", "a sealed move was known, and did not stand")
            world.tally["keys known from pieces"] += 1


def _is_a_call(move):
    with suppress(Malformed):
        move = read_following(move).then
    return move == CALL_BLUFF


def _check_agreement(world, furthest, verdict):
    for peer in world.honest:
        if end := peer.end:
            live = (end.head, end.winners, end.reason)
            require(live == (verdict.head, verdict.winners, verdict.reason), "P8", "ends differ")
        calls = peer.seen(Showdown | CallSettled)
        require(all(call in verdict.calls for call in calls), "P8", "the audit lacks a call")
        hand = verdict.working.conclusion and verdict.working.conclusion.hands.get(
            verdict.working.game.seat_of[peer.signer]
        )
        for rolled in peer.seen(Rolled) if hand else ():
            replayed = hand.played(rolled.round).after_roll
            require(replayed == rolled.dice, "P8", "the replay shows other dice")
    if furthest.end and not world.plan.cheats and world.plan.weather == "calm":
        require(verdict.verdict == "clean", "P8", f"a fair game is {verdict.verdict}")
    if furthest.end and furthest.end.result != "unverified":
        # A secret that comes late can taint a result that did not need it, but no verified claim.
        is_claimed = verdict.reason not in ("last-seat", "round-limit")
        may_be_tainted = world.plan.version >= 3 and not is_claimed and verdict.result == "tainted"
        require(furthest.end.result == verdict.result or may_be_tainted, "P8", "the results differ")
