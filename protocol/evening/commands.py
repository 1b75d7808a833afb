"""What a player can ask of their seat, and when each is refused."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import TypeAlias

from protocol.engine.referee import Move
from protocol.errors import BadSetting, BadText, IllegalMove
from protocol.evening import messages
from protocol.evening.breaks import BREAKS_EACH
from protocol.evening.people import Person, Place
from protocol.evening.seat import EveningSeat
from protocol.evening.state import Phase
from protocol.evening.wishes import Stays, Wishes
from protocol.events import Error
from protocol.games import house_rules
from protocol.limits import MAX_MEMOS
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
class CountWin:
    """Agrees to count the pending games that we played, without the secrets that they lack."""


@dataclass(frozen=True)
class TurnAway:
    name: str


SeatCommand: TypeAlias = (Play | Say | Resign | GiveUp | BeReady | SitOneOut | Proposal) | (
    TakeBreak | Back | HandOver | CountWin | TurnAway | PlayOn
)


def obey(seat: EveningSeat, command: SeatCommand, now: float) -> bool:
    """Returns whether it was taken. If not, the seat's next events hold an `Error`."""
    seat.advance(now)
    try:
        if seat.wishes is None:
            raise IllegalMove("a spectator can only watch")
        _obey(seat, seat.wishes, command)
    except (IllegalMove, BadSetting, BadText) as refusal:
        seat.news.events.append(Error(getattr(command, "prompt_id", None), str(refusal)))
        return False
    if not isinstance(command, Play):
        seat.touch()
    return True


def _obey(seat: EveningSeat, wishes: Wishes, command: SeatCommand) -> None:
    playing = seat.node if seat.is_in_a_game else None
    match command:
        case Play() if seat.node:
            seat.node.play(command.prompt_id, command.move, seat.now)
        case Play():
            raise IllegalMove("too late: no prompt is open, so there is nothing to choose now")
        case Say() if playing and playing.start:
            playing.say(command.text, seat.now)
        case Say():
            check_chat(command.text)
            _write(seat, messages.Talk(command.text))
        case Resign():
            if playing:
                playing.resign(seat.now)
            seat.leave(for_good=True)
        case GiveUp() if playing and seat.stays is Stays.FOR_THE_MATCH:
            playing.give_up(seat.now)
        case GiveUp():
            _give_up(seat, wishes)
        case BeReady() | SitOneOut() | Proposal():
            _answer(seat, wishes, command)
        case TakeBreak():
            _take_break(seat)
        case Back():
            _end_break(seat)
        case HandOver():
            if command.to_bot == seat.memos.has_stand_in:
                raise IllegalMove(f"{'a' if command.to_bot else 'no'} bot is playing your seat")
            _write(seat, messages.StandIn(command.to_bot))
            seat.memos.has_stand_in = command.to_bot
        case CountWin():
            _count(seat, wishes)
        case TurnAway():
            _turn_away(seat, wishes, command.name)


def _me(seat: EveningSeat) -> Person:
    if seat.log.me is None or seat.log.replica.pen is None:
        raise IllegalMove("the table has not let you in yet")
    return seat.log.me


def _write(seat: EveningSeat, content: messages.Content) -> None:
    _me(seat)
    if not seat.log.write(content):
        raise IllegalMove(f"a player may say {MAX_MEMOS} things outside the games of one evening")


def _give_up(seat: EveningSeat, wishes: Wishes) -> None:
    node, is_on = seat.node, seat.evening.phase is Phase.PLAYING
    is_stalled = is_on and node is not None and not node.game.is_over and node.is_stalled
    # Those who only watch cannot tell that a seat is overdue, and take a player's word for it.
    is_asked = is_on and not seat.is_in_a_game and bool(seat.evening.gave_up)
    is_paused = seat.log.is_paused(seat.now)
    if not (is_stalled or is_asked or is_paused):
        raise IllegalMove("the table is not paused; you can resign or leave instead")
    wishes.gives_up = is_stalled or is_asked
    if is_paused:
        seat.log.go_on()


def _answer(seat: EveningSeat, wishes: Wishes, command: BeReady | SitOneOut | Proposal) -> None:
    evening = seat.evening
    if seat.stays is Stays.FOR_THE_MATCH:
        raise IllegalMove("this seat leaves after the match; start it with --stay to play on")
    if isinstance(command, SitOneOut):
        return wishes.answer(False)
    if seat.log.me and evening.owes(seat.log.me) and not wishes.unsupplied():
        raise IllegalMove("you are not dealt in until the table has your secret")
    if isinstance(command, BeReady):
        if command.offer not in (None, evening.offer):
            raise IllegalMove("the offer has just changed; look at it, and answer again")
        return wishes.answer(True)
    if not (command.game or command.rules):
        raise IllegalMove('a proposal needs "game", "rules" or both')
    chosen = {name: str(value) for name, value in command.rules.items()}
    kept = {} if command.game else dict(evening.on_offer.changed)
    rules = house_rules(command.game or evening.on_offer.game, kept | chosen)
    if evening.phase is Phase.PLAYING and not (seat.node and seat.node.end):
        raise IllegalMove("propose the next game when this one is over")
    wishes.answer(rules)


def _take_break(seat: EveningSeat) -> None:
    games = len(seat.evening.tables)
    if seat.memos.rest:
        raise IllegalMove(f"the table is already on {seat.memos.rest.asker.name}'s break")
    if not seat.memos.breaks.may_ask(_me(seat).name, games):
        raise IllegalMove(f"you have had your {BREAKS_EACH} breaks until the next game starts")
    _write(seat, messages.AskBreak(games))
    seat.heed_memos()


def _end_break(seat: EveningSeat) -> None:
    running = seat.memos.breaks.running(len(seat.evening.tables))
    if not running:
        raise IllegalMove("the table is not on a break")
    for rest in running:
        if _me(seat).name not in seat.memos.breaks.voters(rest):
            _write(seat, rest.end)
    seat.heed_memos()


def _count(seat: EveningSeat, wishes: Wishes) -> None:
    results, name = seat.evening.results, _me(seat).name
    games = [index for index in results.open if name in results.undecided(index)]
    if not games:
        raise IllegalMove("no pending game is waiting for you to agree")
    wishes.ask_once(*map(messages.Excuse, games))


def _turn_away(seat: EveningSeat, wishes: Wishes, name: str) -> None:
    evening = seat.evening
    here = (each for each in evening.people.signers if each.place is not Place.BARRED)
    person = next((each for each in here if name_key(each.name) == name_key(name)), None)
    if person is None:
        raise IllegalMove(f"nobody called {name!r:.40} is at the table")
    if person is _me(seat):
        raise IllegalMove("you cannot turn yourself away; resign to leave")
    if evening.is_playing(person):
        raise IllegalMove(f"{person.name} is in this game; ask again when it is over")
    wishes.ask_once(messages.Exclude(person.name))
