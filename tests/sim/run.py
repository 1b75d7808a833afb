"""Runs one seed."""

import traceback
from collections import Counter
from contextlib import ExitStack
from functools import lru_cache
from unittest.mock import patch

from protocol.crypto import hashes, private, sealing, signatures
from protocol.evening import pool, sync
from protocol.log import chain, replica, signing
from tests.sim.evening_plan import evening_plan
from tests.sim.evening_world import EveningWorld
from tests.sim.plan import plan_for
from tests.sim.promises import Broken
from tests.sim.world import World

_PURE = (
    *((replica, "read_item"), (replica, "read_packet"), (chain, "body_hash"), (chain, "read_body")),
    *((signing, "signed_bytes"), (sealing, "_commit"), (sealing, "_mask"), (hashes, "derive")),
    *((private, "public_key"), (private, "decrypt"), (private, "is_weak")),
    *((pool, "rules_of"), (sync, "_read_item"), (sync, "read_packet"), (signatures, "is_weak")),
)


def remembering():
    """Every seat checks the same bytes, so pure functions need to run on them only once.

    Signatures are real. One that a real key has just made is taken as valid; any other, such as
    a forgery, is verified.
    """
    made = set()
    sign, verify = signatures.SigningKey.sign, signatures.verify

    def noting(key, message):
        signature = sign(key, message)
        made.add((key.public, signature, message))
        return signature

    stack = ExitStack()
    stack.enter_context(patch.object(signatures.SigningKey, "sign", noting))
    stack.enter_context(patch.object(signatures, "verify", lambda *of: of in made or verify(*of)))
    for module, name in _PURE:
        stack.enter_context(patch.object(module, name, lru_cache(512)(getattr(module, name))))
    return stack


def play(plan, world_type, what):
    """Returns a tally of what happened. Raises `Broken`, with the seed, if a promise fails."""
    with remembering():
        world = world_type(plan)
        try:
            outcome = world.play_out()
        except Exception as error:
            again = f"python -m tests.sim --first {plan.seed} --{what} 1"
            raise Broken(f"{error!r}\n{plan}\nTo reproduce it: {again}") from error
    world.tally.update([outcome, f"{len(plan.cheats)} cheats"])
    return world.tally


def simulate(seed):
    plan = plan_for(seed)
    return play(plan, World, "games") + Counter(
        [plan.game, f"version {plan.version}", f"{plan.seats} seats"]
    )


def simulate_evening(seed):
    plan = evening_plan(seed)
    return play(plan, EveningWorld, "evenings") + Counter([f"story: {plan.story}"])


def attempt(simulate, seed):
    """For the long runs, whose workers may be new processes that must import it."""
    try:
        return simulate(seed)
    except Broken:
        traceback.print_exc(limit=-4)
        return Counter(broken=1)
