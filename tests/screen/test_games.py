"""Whole games among real nodes, by a player who has only the screen and the keys."""

import pytest

from p2p.frontend import Play
from protocol import events
from protocol.games.liars_dice.moves import Bid, Bluff
from protocol.games.underground.moves import Pass, Reroll
from tests.harness.room import Room, random_move
from tests.harness.sitting import NAMES, in_a_loop, sitting


def keys_for(screen, moves_made):
    if "Go on" in screen or "Enter  Play" in screen:
        return ["enter"]
    if "Your turn" not in screen:
        return []
    if "fill the cup" in screen:
        return [*"123456", "enter"] if "You hold no dice" not in screen else ["enter"]
    if "re-roll" in screen:
        return ["1", "6", "enter"]
    calls = ("Bluff!" in screen or "Dudo!" in screen) and (
        moves_made % 2 or "Enter  Bid" not in screen
    )
    return ["b"] if calls else ["right", "enter"]


@pytest.mark.parametrize(
    ("game", "rules", "kinds"),
    [
        ("liars-dice", {"dice": 3}, {Bid, Bluff}),
        ("dudo", {"dice": 3}, {Bid, Bluff}),
        ("underground", {"rounds": 4}, {Pass, Reroll}),
    ],
)
@in_a_loop
async def test_a_game_is_played_to_its_end_by_key_presses(game, rules, kinds):
    room = Room(game, 3, seed=1, names=NAMES, **rules)
    you = room.peers[0]

    def opponent(peer, prompt):
        if peer is you or not prompt.turn:
            return None
        if "bid" in prompt.moves:  # they never call, so that the keys have to
            return Bid(*min(prompt.raises))
        return random_move(room.rng, room.rules, prompt)

    room.autoplay(opponent)
    async with sitting() as table:
        shown = 0
        while not (you.end and "The game is over" in table.text and "Go on" not in table.text):
            assert room.now < 100, table.text
            room.run(0.2)
            await table.show(*you.events[shown:])
            shown = len(you.events)
            await table.wait(2)
            answered = len(table.commands)
            await table.press(*keys_for(table.text, answered))
            for play in table.commands[answered:]:
                assert isinstance(play, Play)
                room.command(you, "play", play.prompt_id, play.move)
        sheet = " ".join(table.panel("sheet").split())

    assert {type(play.move) for play in table.commands} == kinds
    assert you.seen(events.Error) == []
    assert "timed-out" not in {closed.why for closed in you.seen(events.Closed)}
    assert room.finish().head == room.peers[1].end.head == room.peers[2].end.head
    assert "Verified" in sheet
    for winner in you.end.winners:
        assert ("You" if winner == you.seat else you.seen(events.Start)[0].seats[winner]) in sheet
