"""One step of a replay, drawn as the table: the hands at the seats, and the cups on the felt."""

from collections import Counter
from collections.abc import Sequence

from textual.content import Content

from p2p.kit.moments import Moving
from p2p.kit.screen.colours import ACCENT, BAD, CHOSEN, FELT, QUIET, STRONG
from p2p.kit.screen.lines import BLANK, centred, fitted, row, shortened, text
from p2p.ui.replay import Scene
from p2p.ui.screen.ring import places, ring
from p2p.ui.screen.state import TableState
from protocol import events
from protocol.dice import Dice

Point = tuple[float, float]  # across the felt and down it, each from 0 to 1
_SHAPES = (("[{}]", ""), ("{}", " "), ("{}", ""))  # of a die, and of the gap between two


def _dice(
    hand: Dice, marked: Dice, width: int, shapes: Sequence[tuple[str, str]] = _SHAPES
) -> Content:
    """Boxed if they fit; or else spaced, run together, counted by face, or only counted."""
    for shape, gap in shapes:
        left, dice = Counter(marked), []
        for face in hand:
            dice.append(text(shape.format(face), CHOSEN if left[face] > 0 else ""))
            left[face] -= 1
        if (line := Content(gap).join(dice)).cell_length < width:
            return line
    counts = " ".join(f"{count}×{face}" for face, count in Counter(hand).items())
    briefer = (counts, f"{len(hand)} dice")
    return text(next((words for words in briefer if len(words) < width), f"{len(hand)}▪"))


def _seat(scene: Scene, seat: int, width: int) -> list[Content]:
    view, moment = scene.view, scene.moment
    cheat = next((each.note for each in moment.cheats if each.seat == seat), "")
    is_out, word = seat in view.out, cheat or moment.notes.get(seat, "")
    note = text(f" {word}", BAD if cheat else STRONG) if word else BLANK
    name = shortened(view.name(seat), max(width - 3 - note.cell_length, 3))
    title = text(name, f"strike {QUIET}" if is_out else "bold")
    if list(moment.moves) == [seat] and not is_out:
        title = text(f"▸{name}", CHOSEN)
    if seat in moment.hands and (word or not is_out):
        held = moment.hands[seat]
        hand = _dice(held, moment.marked.get(seat, ()), width) if held else text("no dice", QUIET)
    else:
        hand = text("out" if is_out else view.holding(seat) or "hidden", QUIET)
    return [row(title, note), hand]


def _anchors(count: int, you: int) -> dict[int, Point]:
    """Where each seat's cup stands: at the edge of the felt, in front of it."""
    bottom, left, top, right = places(count, you)

    def spaced(seats: Sequence[int]) -> list[tuple[int, float]]:
        if len(seats) == 1:
            return [(seats[0], 0.5)]
        return [(seat, place / (len(seats) - 1)) for place, seat in enumerate(seats)]

    return {
        **{seat: (x, y) for y, seats in ((0, top), (1, bottom)) for seat, x in spaced(seats)},
        **{s: (x, 0.25 + y / 2) for x, seats in ((0, left), (1, right)) for s, y in spaced(seats)},
    }


def _cup(cup: Moving, room: int) -> Content:
    if cup.dice is None:
        held = text("?", QUIET)
    elif not cup.dice:
        held = text("empty", BAD)
    else:
        held = _dice(cup.dice, (), room - 1, _SHAPES[1:]).stylize(STRONG)
    return row(text("╲", ACCENT), held, text("╱", ACCENT))


def _cups(scene: Scene, travelled: float, width: int, height: int) -> list[Content]:
    count, you = len(scene.view.names), scene.view.seat or 0
    anchors, abreast = _anchors(count, you), max(map(len, places(count, you)[::2]))
    rows: list[list[tuple[int, Content]]] = [[] for _ in range(height)]
    for cup in scene.moment.cups:
        far, drawn = travelled * cup.has_arrived, _cup(cup, width // max(abreast, 2))
        x, y = (
            a + (b - a) * far
            for a, b in zip(anchors[cup.passer], anchors[cup.receiver], strict=True)
        )
        rows[round(y * (height - 1))].append((round(x * (width - drawn.cell_length)), drawn))
    lines = []
    for cups in rows:
        line = BLANK
        for x, drawn in sorted(cups, key=lambda each: each[0]):
            line = row(line, " " * (x - line.cell_length), drawn)
        lines.append(fitted(line, width))
    free = [y for y in range(height) if not rows[y]]
    if free and travelled == 1:
        middle = min(free, key=lambda y: abs(y - (height - 1) / 2))
        lines[middle] = centred(text("↻ clockwise", FELT), width)
    return lines


def draw_scene(
    scene: Scene, state: TableState, travelled: float, width: int, height: int
) -> list[Content]:
    """`travelled` is how far the cups have come, from 0 to 1. `state` has the scene's view."""

    def felt(width: int, height: int) -> list[Content]:
        if scene.moment.cups:
            return _cups(scene, travelled, width, height)
        if view.end:
            return [text("The game is over", STRONG)]
        return state.game.felt(view, state, width)[:height]

    def seat(seat: int, width: int) -> list[Content]:
        return _seat(scene, seat, width)

    view = scene.view
    call = next((each for each in scene.moment.public if isinstance(each, events.Settled)), None)
    if call and state.game.card_covers_log:
        return state.game.card(call, view, width, height)
    return ring(len(view.names), view.seat or 0, seat, felt, width, height)
