"""`--ui json`: one JSON object a line, events out and commands in."""

import json
from functools import cache
from typing import Any

import msgspec
import msgspec.inspect

from p2p import frontend
from p2p.frontend import Command, Note, Play, Say, Submit
from p2p.phrases import listed
from p2p.ui.evening_words import NO_COUNT
from p2p.ui.line_front_end import LineFrontEnd
from p2p.ui.lines import MAX_LINE_BYTES, Line
from protocol.engine.referee import Move
from protocol.errors import BadText
from protocol.events import Error, Event, Start
from protocol.games import DEFAULT_GAME, GAMES
from protocol.text import check_chat

_AT_ANY_TIME = {
    "say": Say,
    "resign": frontend.Resign,
    "give-up": frontend.GiveUp,
    "go-on": frontend.GiveUp,
    "play-on": frontend.PlayOn,
    "leave": frontend.Leave,
    "start": frontend.StartNow,
    "turn-away": frontend.TurnAway,
    "vouch": frontend.VouchFor,
    "paid": frontend.Paid,
    "ready": frontend.BeReady,
    "sit-out": frontend.SitOneOut,
    "propose": frontend.Proposal,
    "break": frontend.TakeBreak,
    "back": frontend.Back,
    "hand-over": frontend.HandOver,
    "take-back": frontend.HandOver,
    "add-bot": frontend.AddBot,
    "drop-bot": frontend.DropBot,
}


def event_line(event: Event) -> str:
    """ASCII only, so that it means the same in every encoding that a reader may assume."""
    return json.dumps(msgspec.to_builtins(event))


@cache
def _answers(game: str) -> dict[str, type[Move]]:
    """Another game's move is read too, for the rules to refuse. A shared name is this game's."""
    games = (*GAMES.values(), GAMES[game])
    return {str(move.__struct_config__.tag): move for each in games for move in each.moves}


@cache
def _keys_of(command: type) -> tuple[str, ...]:
    shape = msgspec.inspect.type_info(command)
    assert isinstance(shape, msgspec.inspect.StructType | msgspec.inspect.DataclassType)
    # Which way a seat is handed is said by the command's name.
    return tuple(field.encode_name for field in shape.fields if field.name != "to_bot")


def read_command(line: str | None, game: str = DEFAULT_GAME) -> Command | Error:
    """The command on a line, or the event that refuses it."""
    if line is None:
        return Error(None, f"a command may have at most {MAX_LINE_BYTES} bytes")
    try:
        fields = msgspec.json.decode(line, type=dict[str, Any])
    except (msgspec.DecodeError, RecursionError, UnicodeError) as error:
        return Error(None, f"a command is one JSON object on a line: {error}")
    prompt_id = fields["id"] if type(fields.get("id")) is int else None
    name, answers = fields.get("move"), _answers(game)
    if name == "count":
        return Error(prompt_id, NO_COUNT)
    if not isinstance(name, str) or not (name in answers or name in _AT_ANY_TIME):
        return Error(prompt_id, f'"move" must be one of {", ".join(answers | _AT_ANY_TIME)}')
    known = _keys_of((answers | _AT_ANY_TIME)[name])
    if stray := [key for key in fields if key not in ("move", "id", *known)]:
        takes = listed(map(json.dumps, known)) if known else "no other"
        return Error(prompt_id, f"{name} has no key {json.dumps(stray[0]):.40}; it takes {takes}")
    try:
        if name in _AT_ANY_TIME:
            fields["to_bot"] = name == "hand-over"
            command: Command = msgspec.convert(fields, _AT_ANY_TIME[name])
            if isinstance(command, Say):
                check_chat(command.text)
            return command
        if prompt_id is None:
            return Error(None, f'{name} needs "id", the integer in the prompt that it answers')
        return Play(prompt_id, msgspec.convert(fields, answers[name]))
    except (msgspec.ValidationError, BadText) as error:
        return Error(prompt_id, f"bad {name} command: {error!s:.200}")


class JsonFrontEnd(LineFrontEnd):
    _game = DEFAULT_GAME

    def tell(self, event: Event) -> None:
        if isinstance(event, Start):
            self._game = event.game
        self._writer.write(event_line(event))

    def gap_line(self, sentence: str) -> str:
        return event_line(Note(sentence))

    async def take(self, line: Line, submit: Submit) -> None:
        if line.text is not None and not line.text.strip():
            return
        command = read_command(line.text, self._game)
        if isinstance(command, Error):
            self.tell(command)
        else:
            submit(command)
