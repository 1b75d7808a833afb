import asyncio
import json

import pytest

from p2p import frontend
from p2p.frontend import GiveUp, Leave, Play, Resign, Say, StartNow, TurnAway
from p2p.ui.json_lines import JsonFrontEnd, event_line, read_command
from protocol import events
from protocol.games.liars_dice.moves import Bid, Bluff, SpotOn
from protocol.games.underground.events import Cup
from protocol.games.underground.moves import Pass, Reroll
from tests.harness.staging import bid_prompt, in_loop, staged, start


@pytest.mark.parametrize(
    ("fields", "command"),
    [
        ({"id": 7, "move": "bid", "amount": 3, "face": 4}, Play(7, Bid(3, 4))),
        ({"id": 0, "move": "bluff"}, Play(0, Bluff())),
        ({"id": 7, "move": "spot-on"}, Play(7, SpotOn())),
        ({"id": 7, "move": "pass", "dice": []}, Play(7, Pass(()))),
        ({"id": 7, "move": "reroll", "dice": [1, 6], "call": None}, Play(7, Reroll((1, 6)))),
        (
            {"id": 7, "move": "reroll", "dice": [], "call": "no-dice", "accused": 2},
            Play(7, Reroll((), "no-dice", 2)),
        ),
        ({"move": "say", "text": "李🎲"}, Say("李🎲")),
        ({"move": "resign"}, Resign()),
        ({"move": "give-up"}, GiveUp()),
        ({"move": "leave"}, Leave()),
        ({"move": "start"}, StartNow()),
        ({"move": "turn-away", "name": "Bob"}, TurnAway("Bob")),
        ({"move": "play-on"}, frontend.PlayOn()),
        ({"move": "go-on"}, GiveUp()),
        ({"move": "ready"}, frontend.BeReady()),
        ({"move": "ready", "offer": 3}, frontend.BeReady(3)),
        ({"move": "sit-out"}, frontend.SitOneOut()),
        (
            {"move": "propose", "game": "underground", "rules": {"stake": "24", "turn": 5}},
            frontend.Proposal("underground", {"stake": "24", "turn": 5}),
        ),
        ({"move": "propose", "rules": {"stake": "2"}}, frontend.Proposal("", {"stake": "2"})),
        ({"move": "break"}, frontend.TakeBreak()),
        ({"move": "back"}, frontend.Back()),
        ({"move": "hand-over"}, frontend.HandOver(True)),
        ({"move": "take-back"}, frontend.HandOver(False)),
        ({"move": "add-bot", "level": "easy"}, frontend.AddBot("easy")),
        ({"move": "drop-bot"}, frontend.DropBot()),
    ],
)
def test_each_command_is_read_and_no_key_is_dropped_in_silence(fields, command):
    assert read_command(json.dumps({"id": 1} | fields)) == command
    assert 'no key "later"' in read_command(json.dumps(fields | {"later": [1.5]})).message


@pytest.mark.parametrize(
    ("line", "prompt_id", "message"),
    [
        ('{"id": 7, "move": "bid", "amount": true, "face": 4}', 7, "amount"),
        ('{"id": 7, "move": "bid", "amount": "3", "face": 4}', 7, "amount"),
        ('{"id": 7, "move": "bid", "amount": 3.5, "face": 4}', 7, "amount"),
        ('{"id": 7, "move": "bid", "amount": 3}', 7, "face"),
        ('{"id": 7, "move": "pass", "dice": [true]}', 7, "dice"),
        ('{"id": 7, "move": "pass", "dice": "22"}', 7, "dice"),
        ('{"id": 7, "move": "reroll", "dice": [], "call": "bluff"}', 7, "call"),
        ('{"id": 7, "move": "fold"}', 7, "one of bid, bluff"),
        ('{"id": 7, "move": ["bid"]}', 7, "one of bid, bluff"),
        ('{"id": 7, "move": "say", "text": "\\u001b[2J"}', 7, "control"),
        ('{"move": "propose", "rules": ["stake"]}', None, "rules"),
        ('{"move": "propose", "rules": {"stake": 2.5}}', None, "rules"),
        ('{"move": "propose", "game": "dudo", "Rules": {}}', None, '"Rules"; it takes "game" and'),
        ('{"move": "propose", "game": "dudo", "stake": 24}', None, '"stake"'),
        ('{"id": 7, "move": "reroll", "dice": [], "Call": "empty-cup"}', 7, '"Call"'),
        ('{"move": "take-back", "to_bot": true}', None, '"to_bot"'),
        ('{"move": "count"}', None, "a win is now proved when it is made"),
        ('{"move": "add-bot", "level": "genius"}', None, "level"),
        ('{"move": "ready", "offer": "2"}', None, "offer"),
        ('{"move": "say", "text": 5}', None, "text"),
        ('{"move": "say", "text": "\\ud800"}', None, "JSON"),
        ('{"id": true, "move": "bluff"}', None, '"id"'),
        ('{"id": "7", "move": "bluff"}', None, '"id"'),
        ('{"move": "bluff"}', None, '"id"'),
        ("bluff", None, "JSON object"),
        ("[1]", None, "JSON object"),
        pytest.param('{"a":' + "[" * 30000 + "]" * 30000 + "}", None, "", id="deep"),
        pytest.param('{"id":' + "9" * 9000 + "}", None, "JSON", id="huge"),
        (None, None, "at most"),
    ],
)
def test_a_bad_command_gives_an_error_with_its_id(line, prompt_id, message):
    error = json.loads(event_line(read_command(line)))
    assert (error["event"], error["id"]) == ("error", prompt_id)
    assert message in error["message"]


def test_events_have_the_documented_fields_in_ascii():
    assert json.loads(event_line(bid_prompt(3, None))) == {
        "event": "prompt",
        "id": 3,
        "round": 1,
        "turn": True,
        "moves": ["bid", "bluff", "spot-on"],
        "dice": [1, 4, 4, 5, 6],
        "bid": None,
        "raises": [],
        "total": 15,
    }
    assert json.loads(event_line(Cup(1, 2, ())))["from"] == 2
    line = event_line(events.Chat(0, "李🎲"))
    assert line.isascii() and json.loads(line)["text"] == "李🎲"


@in_loop
async def test_commands_piped_in_early_wait_for_the_table_and_come_before_leaving():
    async with staged(JsonFrontEnd) as stage:
        stage.write(b'{"move": "say", "text": "hi"}\r\n\n\xff\n{"move": "resign"}')
        stage.end_input()
        await asyncio.sleep(0.05)
        assert stage.commands == []
        stage.show(start())
        assert await stage.submitted(3) == [Say("hi"), Resign(), Leave()]
        assert [json.loads(line)["event"] for line in stage.show()] == ["error"]
        assert not stage.front.stays


@in_loop
async def test_more_lines_than_the_queue_holds_all_arrive_in_order():
    async with staged(JsonFrontEnd) as stage:
        stage.show(start())
        lines = "".join(f'{{"id":{n},"move":"bluff"}}\n' for n in range(1500))
        await asyncio.to_thread(stage.write, lines.encode())
        assert await stage.submitted(1500) == [Play(n, Bluff()) for n in range(1500)]
