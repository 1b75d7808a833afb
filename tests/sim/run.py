"""Runs one seed."""

from contextlib import ExitStack
from functools import lru_cache
from unittest.mock import patch

from protocol.crypto import signatures
from protocol.seat import replica
from tests.sim.plan import plan_for
from tests.sim.promises import Broken
from tests.sim.world import World


def remembering():
    """Every seat checks the same bytes, so pure functions need to run on them only once.

    Signatures are real. One that a real key has just made is taken as valid; any other, such as
    a forgery, is verified.
    """
    made = set()
    sign, verify = signatures.SigningKey.sign, signatures.verify

    def signing(key, message):
        signature = sign(key, message)
        made.add((key.public, signature, message))
        return signature

    stack = ExitStack()
    stack.enter_context(patch.object(signatures.SigningKey, "sign", signing))
    stack.enter_context(patch.object(signatures, "verify", lambda *of: of in made or verify(*of)))
    for name in ("read_item", "read_packet"):
        stack.enter_context(patch.object(replica, name, lru_cache(512)(getattr(replica, name))))
    return stack


def simulate(seed):
    """Returns a tally of what happened. Raises `Broken`, with the seed, if a promise fails."""
    plan = plan_for(seed)
    with remembering():
        world = World(plan)
        try:
            outcome = world.play_out()
        except Exception as error:
            again = f"python -m tests.sim --first {seed} --games 1"
            raise Broken(f"{error!r}\n{plan}\nTo reproduce it: {again}") from error
    world.tally.update([outcome, plan.game, f"{plan.seats} seats", f"{len(plan.cheats)} cheats"])
    world.tally[f"version {plan.version}"] += 1
    return world.tally
