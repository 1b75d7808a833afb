"""Underground Movement in plain mode."""

from p2p.games.underground.tally import reroll_chance
from p2p.games.underground.typed import read_move
from p2p.games.underground.view import PassingView
from p2p.kit.interface import GamePlain
from p2p.kit.view import TableView
from p2p.phrases import dice_words, face_words
from protocol.engine.referee import Move
from protocol.errors import IllegalMove
from protocol.events import Prompt
from protocol.games.underground.events import PassPrompt, RerollPrompt
from protocol.games.underground.moves import Pass, Reroll

_PASS_HELP = (
    "Name dice by their faces. pass 2 2 5: pass those three. keep 3 3: pass all the others.",
    "pass nothing: An empty cup is a cheat: its receiver may call it, and then you are out.",
    "pass all: Passing all your dice is a cheat: if anyone accuses you this round, you are out.",
)
_REROLL_HELP = (
    "reroll 1 6, reroll none or keep 3 3: choose what to roll again.",
    "call empty cup: "
    "Calling the empty cup is safe and puts its passer out. You may also keep quiet.",
    "accuse NAME: "
    "Accusing says that they kept no dice in this pass. Right: they are out. Wrong: you.",
    "A call alone re-rolls nothing. To do both: reroll 1 6 and accuse Ann.",
)
_LOOK_HELP = (
    "odds: your chance of winning by a re-roll. table: your cups so far, and what they imply."
)


def _help(view: PassingView) -> list[str]:
    passing = () if isinstance(view.prompt, RerollPrompt) else _PASS_HELP
    rerolling = () if isinstance(view.prompt, PassPrompt) else _REROLL_HELP
    return [*passing, *rerolling, _LOOK_HELP]


def _confirm(move: Pass | Reroll, view: PassingView) -> str:
    if isinstance(move, Pass):
        done = f"Your cup holds {dice_words(move.dice)}" if move.dice else "Your cup is empty"
    else:
        done = f"You will re-roll {dice_words(move.dice)}"
    return f"{done}. It counts when everyone has chosen."


def _question(prompt: PassPrompt | RerollPrompt, view: PassingView) -> str:
    return _ask_pass(prompt, view) if isinstance(prompt, PassPrompt) else _ask_reroll(prompt)


def _ask_pass(prompt: PassPrompt, view: TableView) -> str:
    receiver, held = view.name(prompt.to), len(prompt.dice)
    if not held:
        return f"You can only give {receiver} an empty cup: type pass nothing."
    if held == 1:
        return (
            f"Type pass {prompt.dice[0]}, and risk being accused, "
            f"or pass nothing, and risk a call from {receiver}."
        )
    limit = f", at most {prompt.limit}" if prompt.limit < held else ""
    return f"Type pass and the faces to give {receiver}{limit}, such as pass {_odd_die(prompt)}."


def _ask_reroll(prompt: RerollPrompt) -> str:
    if prompt.dice:
        parts = [f"Type reroll and the faces, such as reroll {_odd_die(prompt)}, or reroll none."]
    else:
        parts = ["Type reroll none."]
    if prompt.empty_cup:
        parts.append("Add call empty cup to put its passer out, or keep quiet.")
    if prompt.accusable:
        parts.append("Add accuse NAME if they passed all their dice; if not, you are out.")
    return " ".join(parts)


def _odd_die(prompt: Prompt) -> int:
    return min(prompt.dice, key=prompt.dice.count)


def _aim(move: Pass | Reroll, view: PassingView, is_fresh: bool) -> Move:
    if isinstance(move, Pass) and isinstance(view.prompt, RerollPrompt):
        raise IllegalMove("the passing is over for this round")
    if isinstance(move, Reroll) and isinstance(view.prompt, PassPrompt):
        raise IllegalMove("pass first; the re-roll and the calls come after the cups")
    return move


def _odds(view: PassingView, about: None) -> str:
    face = max(view.dice, key=view.dice.count, default=0)
    odd = tuple(die for die in view.dice if die != face)
    chance = reroll_chance(view.rules, view.dice, odd)
    if len(view.dice) != view.rules.dice:
        return f"A re-roll wins {chance}."
    return f"Keep your {face_words(face)} and re-roll the rest: {chance} to win at once."


PLAIN = GamePlain(_help, _question, read_move, _aim, _odds, _confirm)
