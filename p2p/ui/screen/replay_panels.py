"""The full-screen replay's title, opening, caption and keys."""

from textual.content import Content

from p2p.kit.screen.colours import ACCENT, BAD, CHAT, GOOD, QUIET, STRONG
from p2p.kit.screen.lines import BLANK, button, hanging, report, spread, text, wrapped
from p2p.ui.replay import Replay, Scene
from p2p.ui.screen.replay_state import ReplayState
from p2p.ui.screen.replay_table import draw_scene
from protocol import events

_STYLES = ((events.Chat, CHAT), (events.Out | events.Fault, BAD), (events.End, GOOD))


def draw_title(state: ReplayState, width: int, height: int) -> list[Content]:
    if not (state.replay and state.scene):
        return [text(" Replay", "bold")]
    view = state.scene.view
    where = f" {view.rules.title}" + f" · round {view.round}" * bool(view.round)
    if state.viewer is not None:
        sight = f"as {view.name(state.viewer)} saw it"
    else:
        sight = "every cup" if state.replay.game.has_ended else "public moves"
    place = text(f" {'▶ ' * state.is_playing}{state.step}/{state.replay.last} ")
    return [spread(text(f"{where} · {sight}", "bold"), place, width)]


def _cut(lines: list[Content], height: int) -> list[Content]:
    if len(lines) <= height:
        return lines
    return [*lines[: height - 1], text(" … Enter shows it all", QUIET)]


def _opening(replay: Replay, scene: Scene, width: int, height: int) -> list[Content]:
    game = replay.game
    verdict, *rest = game.verdict()
    style = GOOD if game.audit.verdict == "clean" else BAD if game.audit.faults else STRONG
    calls = ["Calls", *(f"  {line}" for line in game.calls() or ["None."])]
    lines = [*rest, "", *scene.words, "", *calls[: height + 1]]
    return _cut(
        [BLANK, *hanging(f" {verdict}", width - 1, 0, style), *report(lines, width)], height
    )


def draw_stage(state: ReplayState, width: int, height: int) -> list[Content]:
    if not (state.replay and state.scene):
        return []
    if state.step == 0:
        return _opening(state.replay, state.scene, width, height)
    return draw_scene(state.scene, state.table, state.travelled, width, height)


def draw_caption(state: ReplayState, width: int, height: int) -> list[Content]:
    if state.news:
        return wrapped(text(state.news, BAD if state.has_failed else ACCENT), width)
    if not (state.replay and state.scene) or state.page is not None:
        return []
    if state.step == 0:
        return [BLANK, text("→ steps through the game, and Space plays it.", STRONG)]
    scene, told = state.scene, []
    cheats = {cheat.words for cheat in scene.moment.cheats}
    for event, line in scene.told:
        is_drawn = isinstance(event, events.Settled) and state.table.game.card_covers_log
        style = next((style for kind, style in _STYLES if isinstance(event, kind)), "")
        told += [text(line, BAD if line in cheats else style)] * (not is_drawn)
    advice = [text(line, "$primary") for line in state.replay.advice(scene, state.viewer)]
    rows = [part for line in (*told, *advice) for part in wrapped(line, width)]
    if len(rows) > height:
        rows = [
            part
            for block in (told, advice)
            if block
            for part in wrapped(Content(" ").join(block), width)
        ]
    return _cut(rows, height)


def _keys(state: ReplayState) -> list[list[tuple[str, str]]]:
    replay = state.replay
    if replay is None:
        return [[("q", "back")]]
    is_call = replay.call_number(state.step)
    if state.page is not None:
        calls = [("←", "earlier call"), ("→", "later call")] * state.is_explaining
        return [[("Esc", "back"), ("↑", ""), ("↓", "scroll"), *calls, ("e", "save")]]
    more = "explain" if is_call else "in words" if state.step else "full audit"
    return [
        [
            *(("←", ""), ("→", "move"), ("↑", ""), ("↓", "round"), ("b", "")),
            *(("n", "call or cheat"), ("Space", "pause" if state.is_playing else "play")),
            ("q", "leave"),
        ],
        [
            ("Enter", more),
            ("p", "one player's view" if state.viewer is None else "next player"),
            *[("a", "all cups")] * (state.viewer is not None),
            *[("i", "coach")] * replay.game.can_be_reviewed,
            ("e", "save"),
        ],
    ]


def draw_keys(state: ReplayState, width: int, height: int) -> list[Content]:
    return [
        BLANK.join(button(key, label and f"{label}  ", QUIET) for key, label in keys)
        for keys in _keys(state)
    ]
