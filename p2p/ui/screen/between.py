"""Between games: what is on offer, who is ready, and what the player can do about it."""

from textual.content import Content

from p2p.kit.screen.colours import CHOSEN, GOOD, QUIET, STRONG
from p2p.kit.screen.lines import BLANK, button, buttons, clickable, note, row, text, wrapped
from p2p.phrases import listed
from p2p.ui import evening_words
from p2p.ui.rules_text import changes_in_words
from p2p.ui.screen.scores import Column, grids, score_columns
from p2p.ui.screen.state import TableState

_MARKS = {
    "ready": ("✓", GOOD),
    "choosing": ("…", "bold"),
    "sitting-out": ("-", QUIET),
    "away": ("×", QUIET),
}
_ROOMY = 44  # cells that a row needs for its state to be spelt out


def draw_between(state: TableState, width: int, height: int) -> list[Content]:
    evening = state.view.evening
    between, rules, states = evening.between, evening.on_offer, evening.states
    assert between and rules
    by = "you" if between.proposer == evening.you else between.proposer
    offer = [row(text(f"Next: {rules.title}", STRONG), note(f", proposed by {by}" * bool(by)))]
    offer = wrapped(offer[0], width - 1) + wrapped(
        text(f"with {changes_in_words(rules)}"), width - 1
    )
    rows = max(height - len(offer) - 2, 8)
    is_roomy = len(states) <= rows and width > _ROOMY
    bots = {each.name for each in between.players if each.run_by}

    def named(name: str) -> Content:
        mark, style = _MARKS[states[name]]
        is_chosen = name == state.chosen_guest
        tag = " (you)" if name == evening.you else " (bot)" * (name in bots and is_roomy)
        tag = " (a bot plays)" if name in evening.stood_in - {evening.you} and is_roomy else tag
        label = text(name, CHOSEN if is_chosen else style)
        return clickable(row(text(f"{mark} ", style), label, note(tag)), f"guest {name}")

    def answer(name: str) -> Content:
        return text(evening_words.STATE_WORDS[states[name]], _MARKS[states[name]][1])

    columns: list[Column] = [("", named), *[("", answer)] * is_roomy]
    scored = [each for each in score_columns(evening.scores) if is_roomy or each[0][:2] != "of"]
    lines = [*offer, *grids(list(states), [*columns, *scored], width - 1, rows)]
    if not is_roomy:
        legend = (f"{_MARKS[each][0]} {word}" for each, word in evening_words.STATE_WORDS.items())
        lines.append(note("   ".join(legend)))
    elif evening.scores and (payments := evening_words.payments(evening.scores)):
        owed = wrapped(note(f"To settle up: {'; '.join(payments)}."), width - 1)
        lines += [BLANK, *owed] if len(lines) + len(owed) < height else []
    if len(lines) + 2 <= height:
        lines = [BLANK, *offer, BLANK, *lines[len(offer) :]]
    return [line.pad_left(1) for line in lines]


def status(state: TableState) -> str:
    evening = state.view.evening
    if evening.is_asked and state.has_seat:
        return "Will you play the next game?"
    if evening.is_short and evening.on_offer:
        return evening_words.why_short(evening, evening.on_offer)
    return waiting_for([name for name, each in evening.states.items() if each == "choosing"])


def waiting_for(names: list[str]) -> str:
    return f"Waiting for {listed(names) if len(names) < 5 else f'{len(names)} players'}"


def draw_choices(state: TableState) -> list[Content]:
    evening, chosen = state.view.evening, state.chosen_guest
    assert evening.between
    if not state.has_seat:
        return []
    mine = evening.states.get(evening.you)
    answers = [button("r", "Ready", STRONG)] * (mine != "ready")
    answers += [button("s", "Sit this one out", "bold")] * (mine != "sitting-out")
    lines = [buttons(*answers, button("n", "New game or rules", "bold"))]
    bots = [button("+", "Add a bot")]
    if any(each.run_by == evening.you for each in evening.between.players):
        bots.append(button("-", f"Drop {chosen if state.has_chosen_own_bot else 'a bot'}"))
    leave = "Go home, or step away" if evening.may_go_home else "Leave, and keep your place"
    lines.append(buttons(*bots, button("q", leave)))
    for name in evening.strangers[:1]:
        lines.insert(
            1, button("z", f"Vouch for {name}:", STRONG, note("a friend on a new machine"))
        )
    if chosen in evening.states and not state.has_chosen_own_bot:
        lines.append(button("x", f"Vote to turn {chosen} away"))
    else:
        lines.append(button("x", "Vote someone away:", note=note("choose them with ↑↓ or a click")))
    if evening.has_stand_in:
        lines.append(
            button("k", "Take your seat back,", note=note("or the bot plays the next game"))
        )
    return lines
