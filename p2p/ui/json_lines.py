"""`--ui json`: one JSON object a line, events out and commands in."""

import json
from typing import Any

import msgspec

from p2p.frontend import Command, GiveUp, Leave, Note, Play, Resign, Say, StartNow, Submit, TurnAway
from p2p.ui.line_front_end import LineFrontEnd
from p2p.ui.lines import MAX_LINE_BYTES, Line
from protocol.errors import BadText
from protocol.events import Error, Event
from protocol.games.liars_dice.moves import Bid, Bluff, SpotOn
from protocol.games.underground.moves import Pass, Reroll
from protocol.text import check_chat

_ANSWERS = {"bid": Bid, "bluff": Bluff, "spot-on": SpotOn, "pass": Pass, "reroll": Reroll}
_AT_ANY_TIME = {
    "say": Say,
    "resign": Resign,
    "give-up": GiveUp,
    "leave": Leave,
    "start": StartNow,
    "turn-away": TurnAway,
}


def event_line(event: Event) -> str:
    """ASCII only, so that it means the same in every encoding that a reader may assume."""
    return json.dumps(msgspec.to_builtins(event))


def read_command(line: str | None) -> Command | Error:
    """The command on a line, or the event that refuses it."""
    if line is None:
        return Error(None, f"a command may have at most {MAX_LINE_BYTES} bytes")
    try:
        fields = msgspec.json.decode(line, type=dict[str, Any])
    except (msgspec.DecodeError, RecursionError, UnicodeError) as error:
        return Error(None, f"a command is one JSON object on a line: {error}")
    prompt_id = fields["id"] if type(fields.get("id")) is int else None
    name = fields.get("move")
    if not isinstance(name, str) or name not in _ANSWERS | _AT_ANY_TIME:
        return Error(prompt_id, f'"move" must be one of {", ".join(_ANSWERS | _AT_ANY_TIME)}')
    try:
        if name in _AT_ANY_TIME:
            command: Command = msgspec.convert(fields, _AT_ANY_TIME[name])
            if isinstance(command, Say):
                check_chat(command.text)
            return command
        if prompt_id is None:
            return Error(None, f'{name} needs "id", the integer in the prompt that it answers')
        return Play(prompt_id, msgspec.convert(fields, _ANSWERS[name]))
    except (msgspec.ValidationError, BadText) as error:
        return Error(prompt_id, f"bad {name} command: {error!s:.200}")


class JsonFrontEnd(LineFrontEnd):
    def tell(self, event: Event) -> None:
        self._writer.write(event_line(event))

    def gap_line(self, sentence: str) -> str:
        return event_line(Note(sentence))

    async def take(self, line: Line, submit: Submit) -> None:
        if line.text is not None and not line.text.strip():
            return
        command = read_command(line.text)
        if isinstance(command, Error):
            self.tell(command)
        else:
            submit(command)
