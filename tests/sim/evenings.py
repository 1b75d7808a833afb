"""Runs one evening's seed. The long run: `python -m tests.sim --evenings 20000`."""

from tests.sim.evening_world import EveningWorld, evening_plan
from tests.sim.promises import Broken
from tests.sim.run import remembering


def simulate_evening(seed):
    """Returns a tally of what happened. Raises `Broken`, with the seed, if a promise fails."""
    plan = evening_plan(seed)
    with remembering():
        world = EveningWorld(plan)
        try:
            outcome = world.play_out()
        except Exception as error:
            again = f"python -m tests.sim --first {seed} --evenings 1"
            raise Broken(f"{error!r}\n{plan}\nTo reproduce it: {again}") from error
    world.tally.update([outcome, f"{plan.seats} seats", f"{len(plan.cheats)} cheats"])
    return world.tally
