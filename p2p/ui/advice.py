"""What plain mode says when it asks for a move, and when the player asks a question."""

from p2p.games import plain_of
from p2p.kit.typed import Ask
from p2p.kit.view import TableView
from p2p.phrases import dice_words, duration
from p2p.ui import evening_words, wording
from p2p.ui.past_game import NONE_ENDED
from p2p.ui.rules_text import explain
from protocol.events import Prompt

_LOOKING_HELP = "table, scores, rules: show those. repeat, history: hear things again."
_TALKING_HELP = "say TEXT: chat with the table. bell off: no bell on your turn."
_LEAVING_HELP = "quit: leave, and keep your place. resign: leave for good."
_BREAK_HELP = "break: stop every clock, for up to 10 minutes. back: end the break."
_IN_GAME_HELP = (
    "dice: show yours. hand over: a bot plays your seat, until you type take back.",
    "play on: agree to do without a missing friend. give up: stop waiting for a paused table.",
)
_BETWEEN_HELP = (
    "ready: play the game on offer. sit out: watch it, and keep your place.",
    "propose GAME RULE=VALUE: offer another game, other rules or both, as in propose stake=10.",
    "add bot, drop bot: change your bots. kick NAME: vote to turn someone away.",
    "paid NAME CHIPS: sign that they paid you. go home: leave, with a receipt.",
    "go on: do without players who have vanished.",
)
_CALLS_HELP = "calls: list this game's. explain 2, proof 2: the second call, and its hashes."
_ENDED_HELP = "review: the coach on your last game. story, replay: what it hid. save: keep it."
_FOUNDER_HELP = "start: begin with those who are here. kick NAME: turn someone away."


def _help(view: TableView) -> list[str]:
    """Only what can be typed now."""
    looking_back = [_CALLS_HELP] * bool(view.start) + [_ENDED_HELP] * bool(view.last_ended)
    if not view.evening.you:
        return [_LOOKING_HELP, *looking_back, "quit: stop watching."]
    if not view.evening.has_begun:
        is_founder = view.roster is not None and view.roster.founder
        return [*[_FOUNDER_HELP] * is_founder, _TALKING_HELP, "rules: show them. quit: leave."]
    if view.playing:
        now = [*plain_of(view.rules.game).help(view), *_IN_GAME_HELP]
        now += ["hint: what the strong bot would do."] * view.has_hints
    elif view.is_under_way:
        now = ["ready, sit out: answer now for the next game. give up: on a paused table."]
        now += ["skip: your bots finish the game at once."] * view.may_skip
    else:
        now = list(_BETWEEN_HELP)
    now += ["vouch NAME: it is the same person, on a new machine."] * bool(view.evening.strangers)
    return [*now, _BREAK_HELP, _LOOKING_HELP, *looking_back, _TALKING_HELP, _LEAVING_HELP]


def no_move(view: TableView) -> str:
    """The hint for a line that means nothing, unless the game has a better one."""
    if view.playing:
        return ""
    if view.evening.between and view.evening.you:
        return "Between games, type ready, sit out, propose or quit. Type help for more."
    return "That is no command, and no move is asked of you now. Type help, or say TEXT to chat."


def offer_question(view: TableView) -> list[str]:
    evening = view.evening
    if evening.is_short and evening.you:
        is_ready = evening.states.get(evening.you) == "ready"
        return [f"Type {'ready, ' * (not is_ready)}add bot, propose and a game, or quit."]
    if not evening.is_asked:
        return []
    left = None if evening.rest else evening.seconds_to_answer
    clock = f" In {duration(left)} you sit out." if left else ""
    return [f"Type ready, sit out, propose and a game or rules, or quit.{clock}"]


def after_a_game(view: TableView) -> str:
    review = ", review for the coach" * (view.seat is not None)
    return f"Type calls to look back at this game{review}, or save for its record and web page."


def primer(view: TableView) -> list[str]:
    return [
        *wording.primer(view),
        "Type help for the moves, or rules for the whole game.",
        *["Type hint to hear what the strong bot would do."] * view.has_hints,
    ]


def question(prompt: Prompt, view: TableView) -> str:
    """One line that holds all that is needed to answer, so that nobody has to scroll back."""
    asked = plain_of(view.rules.game).question(prompt, view)
    return f"Your turn. Your dice: {dice_words(prompt.dice)}. {asked}"


def _table(view: TableView) -> list[str]:
    def seat_words(seat: int) -> str:
        facts = [f"#{seat + 1} {view.name(seat)}" + " (you)" * (seat == view.seat)]
        if seat in view.out:
            facts.append(f"out, {wording.out_label(view.rules.game, view.out[seat])}")
        elif held := view.holding(seat):
            facts.append(held)
        facts += ["choosing"] * (seat in view.on_turn) + ["missed"] * (seat in view.unreachable)
        facts += ["played by a bot"] * (view.name(seat) in view.evening.stood_in)
        return ", ".join(facts)

    lines = [f"Round {view.round}. {'; '.join(map(seat_words, range(len(view.names))))}."]
    lines += view.round_so_far()
    if view.seconds_left is not None:
        lines.append(f"{duration(view.seconds_left)} left to choose.")
    return lines


def answer(ask: Ask, view: TableView) -> list[str]:
    game, evening = plain_of(view.rules.game), view.evening
    if ask.topic == "help":
        return _help(view)
    if ask.topic == "scores":
        return evening_words.scores(evening.scores) if evening.scores else [NONE_ENDED]
    if ask.topic == "rules" and (view.start or view.roster or evening.between):
        return explain(view.current_rules.game, view.current_rules).splitlines()
    invitation = [f"A late friend runs: {evening.invitation}"] * bool(evening.invitation)
    if evening.between:
        ready = evening_words.who_is_ready(evening, evening.states)
        return [evening_words.offer(evening), *ready, *invitation]
    if view.start is None:
        lobby = wording.describe(view.roster, view) if view.roster else []
        return ["The game has not started.", *lobby]
    if ask.topic == "dice":
        return [f"Your dice: {dice_words(view.dice)}."]
    return [game.odds(view, ask.about)] if ask.topic == "odds" else _table(view) + invitation
