"""What a player can ask of their seat, and when each is refused."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import TypeAlias

from protocol.engine.referee import Move
from protocol.errors import BadSetting, BadText, IllegalMove, Malformed
from protocol.evening.choosing import Chooser, Stays
from protocol.evening.seat import EveningSeat, State
from protocol.games import house_rules
from protocol.text import check_chat, name_key


@dataclass(frozen=True)
class Play:
    prompt_id: int
    move: Move


@dataclass(frozen=True)
class Say:
    text: str


@dataclass(frozen=True)
class Resign:
    """Leave the game and the table for good. The program then ends."""


@dataclass(frozen=True)
class GiveUp:
    """Stop waiting for a paused table. A seat that stays goes on with those who are left."""


@dataclass(frozen=True)
class PlayOn:
    """Agrees to play on without the friends whom the table has `Missed`."""


@dataclass(frozen=True)
class BeReady:
    offer: int | None = None  # of the `Between` that was on screen, so that no newer one is taken


@dataclass(frozen=True)
class SitOneOut:
    pass


@dataclass(frozen=True)
class Proposal:
    """With `game`, its defaults and `rules`. Without, what is on offer, changed by `rules`."""

    game: str = ""
    rules: Mapping[str, str | int] = field(default_factory=dict)


@dataclass(frozen=True)
class TakeBreak:
    pass


@dataclass(frozen=True)
class Back:
    """Ends our own break, or votes to end another's."""


@dataclass(frozen=True)
class HandOver:
    """Lets a bot play our seat, or takes it back."""

    to_bot: bool = True


@dataclass(frozen=True)
class TurnAway:
    name: str


@dataclass(frozen=True)
class VouchFor:
    """Says that somebody with a known name and another key is the same person."""

    name: str


SeatCommand: TypeAlias = (Play | Say | Resign | GiveUp | PlayOn | BeReady | SitOneOut) | (
    Proposal | TakeBreak | Back | HandOver | TurnAway | VouchFor
)


def obey(seat: EveningSeat, command: SeatCommand, now: float) -> bool:
    """Returns whether it was taken. If not, the seat's next events hold an `Error`."""
    seat.advance(now)
    try:
        if seat.chooser is None:
            raise IllegalMove("a spectator can only watch")
        if isinstance(command, Play):
            _play(seat, command)
        else:
            seat.touch()
            _obey(seat, seat.chooser, command)
    except (IllegalMove, BadSetting, BadText, Malformed) as refusal:
        seat.refuse(getattr(command, "prompt_id", None), str(refusal))
        return False
    return True


def _play(seat: EveningSeat, command: Play) -> None:
    if seat.node is None:
        raise IllegalMove("too late: no prompt is open, so there is nothing to choose now")
    seat.node.play(command.prompt_id, command.move, seat.now)


def _obey(seat: EveningSeat, chooser: Chooser, command: SeatCommand) -> None:
    playing = seat.node if seat.is_in_a_game else None
    if isinstance(command, Resign):
        if playing:
            playing.resign(seat.now)
        return seat.leave(for_good=True)
    if not (seat.is_in or isinstance(command, BeReady | SitOneOut)):
        raise IllegalMove("the table has not let you in yet")
    if isinstance(command, Say):
        if playing and playing.start:
            return playing.say(command.text, seat.now)
        check_chat(command.text)
        return seat.say(command.text)
    seat.spend_a_command()
    match command:
        case GiveUp():
            _give_up(seat)
        case PlayOn() if not seat.current.agree_to_play_on():
            raise IllegalMove("the table has not asked whether to play on without anybody")
        case BeReady() | SitOneOut() | Proposal():
            _answer(seat, chooser, command)
        case TakeBreak() if rest := seat.breaks.current:
            raise IllegalMove(f"the table is already on {seat.pool.names[rest.asker]}'s break")
        case TakeBreak():
            seat.breaks.ask()
        case Back():
            seat.breaks.end()
        case HandOver():
            if command.to_bot == seat.notes.own.has_stand_in:
                raise IllegalMove(f"{'a' if command.to_bot else 'no'} bot is playing your seat")
            seat.notes.change(has_stand_in=command.to_bot)
        case TurnAway():
            _turn_away(seat, command.name)
        case VouchFor():
            seat.vouching.vouch(command.name)


def _give_up(seat: EveningSeat) -> None:
    if seat.current.agree_to_play_on():
        return
    if seat.breaks.current and seat.current.is_on and seat.node and seat.node.game.rules.stake:
        raise IllegalMove("the table is on a break; give the game up when that is over")
    has_voted = seat.current.give_up(seat.now, alone=seat.stays is Stays.FOR_THE_MATCH)
    is_waiting = seat.who.is_paused if seat.current.is_on else bool(seat.who.those("missing"))
    if not (has_voted or is_waiting):
        raise IllegalMove("the table is not paused; you can resign or leave instead")
    seat.notes.change(goes_on=True)


def _answer(seat: EveningSeat, chooser: Chooser, command: BeReady | SitOneOut | Proposal) -> None:
    if seat.stays is Stays.FOR_THE_MATCH:
        raise IllegalMove("this seat leaves after the match; start it with --stay to play on")
    # A deal that never starts can come between an offer and its answer, unseen by the player.
    is_unseen = seat.state is State.WATCHING and not (seat.node and seat.node.start)
    is_to_an_offer = isinstance(command, BeReady) and command.offer is not None
    is_open = seat.state is State.CHOOSING or (is_unseen and is_to_an_offer)
    question = seat.question if is_open else None
    if not isinstance(command, SitOneOut) and seat.notes.own.signer in seat.standings.owing:
        raise IllegalMove("you are not dealt in until the table has your secret")
    if isinstance(command, BeReady) and command.offer not in (
        None,
        seat.announcer.number_of(question),
    ):
        raise IllegalMove("the offer has just changed; look at it, and answer again")
    if isinstance(command, Proposal):
        return _propose(seat, chooser, command)
    if question:
        chooser.answer(question, "ready" if isinstance(command, BeReady) else "sitting-out")
    else:
        on_show = seat.node.game.rules if seat.node else None
        chooser.answer_early("ready" if isinstance(command, BeReady) else "sitting-out", on_show)


def _propose(seat: EveningSeat, chooser: Chooser, command: Proposal) -> None:
    if not (command.game or command.rules):
        raise IllegalMove('a proposal needs "game", "rules" or both')
    question, chosen = seat.question, {name: str(value) for name, value in command.rules.items()}
    kept = {} if command.game else dict(question.rules.changed)
    rules = house_rules(command.game or question.rules.game, kept | chosen)
    if seat.state is not State.CHOOSING:
        raise IllegalMove("propose the next game when this one is over")
    if question.match:
        raise IllegalMove("a match is on; propose the next game when it is over, or sit out")
    chooser.propose(question, rules)


def _turn_away(seat: EveningSeat, name: str) -> None:
    names, own = seat.pool.names, seat.notes.own
    unbarred = (key for key, where in seat.who.where.items() if where != "barred")
    known = (*seat.who.counted, *unbarred)  # a person's old seat has the same name
    key = next((key for key in known if name_key(names[key]) == name_key(name)), None)
    if key is None:
        raise IllegalMove(f"nobody called {name!r:.40} is at the table")
    if key == own.signer:
        raise IllegalMove("you cannot turn yourself away; resign to leave")
    if seat.is_in_a_game and key in seat.current.players:
        raise IllegalMove(f"{names[key]} is in this game; ask again when it is over")
    seat.notes.change(shuns=tuple(sorted({*own.shuns, key})))
