"""What version 3 promises about chips, as checks on a simulated game that has ended.

They read the blocks and every seat's true secret, and do not ask the referee whose dice count.
"""

from collections import Counter

from protocol.evening.results import GameResult
from protocol.games.underground.history import Dealt, Rerolled
from tests.sim.promises import require


def chips_of(verdict):
    """By signer."""
    game = verdict.working.game
    proven = [game.signers[fault.seat] for fault in verdict.faults]
    chips = GameResult.of(game, verdict.working.conclusion, proven).chips()
    return Counter(
        {signer: chips[name] for signer, name in zip(game.signers, game.names, strict=True)}
    )


def check_stakes(world, verdict, blocks):
    game, cheats = verdict.working.game, set(world.plan.cheats)
    chips, stake = chips_of(verdict), game.rules.stake
    # The claim's window: from a seat's last Entry before the last block, until its secret is out.
    in_window = {entry.signer for block in blocks[-2:] for entry in block.entries}
    known = {game.signers[seat] for seat in verdict.working.conclusion.hands}
    is_at_risk = game.definition.has_secrets and verdict.winners
    unlucky = in_window - known - cheats if is_at_risk else set()
    if not (cheats or unlucky):
        require(
            verdict.verdict == "clean", "P11", "crashes outside the window cost a verified game"
        )
    for peer in world.honest:
        is_safe = chips[peer.signer] >= -stake or peer.signer in unlucky
        require(is_safe, "P11", f"an honest seat lost more than its stake: {chips}")
    if game.definition.has_secrets:
        _check_the_last_deal(world, verdict, blocks)
    is_fined = any(chips[signer] < -stake for signer in unlucky)
    world.tally["honest seats fined in the window"] += is_fined
    has_won = verdict.result == "verified" and cheats & {game.signers[s] for s in verdict.winners}
    is_settled = verdict.winners or verdict.faults
    if cheats and 2 * len(cheats) <= len(chips) and is_settled and not (has_won or is_fined):
        # One with no Entry in the first block has seen no die, and has nothing at stake.
        entered = {entry.signer for entry in blocks[0].entries}
        gain = sum(chips[signer] + stake * (signer in entered) for signer in cheats)
        require(gain <= 0, "P11", f"a minority gained over playing on and losing: {chips}")
        world.tally["minorities that gained nothing"] += 1


def _check_the_last_deal(world, verdict, blocks):
    game, history = verdict.working.game, verdict.working.game.referee.history
    deals = [at for at, each in enumerate(history) if isinstance(each, Dealt)]
    world.tally["new deals"] += max(0, len(deals) - 1)
    world.tally["wills in the log"] += len(game.referee.wills)
    world.tally[f"{verdict.result} {'wins' if verdict.winners else 'draws'} of Underground"] += 1
    for peer in world.honest:
        bodies = (entry.body for block in blocks[:-1] for entry in block.entries)
        is_dodged = any(peer.keys.game_secret in body for body in bodies)
        require(not is_dodged, "P11", "a true claim did not end the game")
    if not deals:
        return
    roll = history[deals[-1]].roll
    forgeries = {
        seat: hand.faults[-1].step
        for seat, signer in enumerate(game.signers)
        if signer in world.plan.cheats
        and (hand := game.referee.replay(seat, world.peers[signer].keys.game_secret)).forged
    }
    if verdict.result == "verified" and verdict.reason in ("passed", "received", "rolled"):
        stayed = {entry.signer for entry in blocks[roll.step + 2].entries}
        in_play = [at for seat, at in forgeries.items() if game.signers[seat] in stayed]
        require(max(in_play, default=0) < roll.step, "P11", "a win with forged dice counts")
    if verdict.result == "tainted":
        require(
            forgeries.keys() & roll.shares.keys(), "P11", "a seat that was gone spoiled the game"
        )
    if verdict.reason == "round-limit":
        rounds = sum(isinstance(each, Rerolled) for each in history[deals[-1] :])
        require(rounds == game.rules.rounds, "P11", "walking out forced a draw")
