"""A table is read by its own protocol version, and all but the first can grow."""

import json
import random
from dataclasses import dataclass
from dataclasses import replace as changed
from pathlib import Path

import pytest
from msgspec.structs import replace

from protocol.audit import audit
from protocol.encoding import encode
from protocol.errors import Malformed, NeedsUpgrade
from protocol.games import GAMES, house_rules, rules_of
from protocol.games.liars_dice.options import LiarsDiceRules
from protocol.options import SWITCH, Option
from protocol.validity import check_table
from tests.audit.script import framed, judged
from tests.harness.room import Room, make_keys, make_table

RELEASED = Path(__file__).parents[1] / "audit" / "released" / "liars-dice-format-1.rec"
VERSION_1 = (
    *(("dice", "5"), ("wild", "none"), ("lower-face", "on"), ("spot-on", "on")),
    *(("out-of-turn", "on"), ("turn", "120"), ("grace", "30"), ("wins", "1")),
)


def signed_table(**chosen):
    rng = random.Random(0)
    return make_table(house_rules("liars-dice", chosen), [make_keys(rng) for _ in range(2)])


@pytest.fixture
def table():
    return signed_table().table


def test_a_new_table_lists_only_the_rules_that_differ(table):
    assert (table.version, table.settings) == (3, ())
    assert signed_table(wild="ones", dice="3").table.settings == (("dice", "3"), ("wild", "1"))


@pytest.mark.parametrize(
    "later",
    [{"game": "poker"}, {"settings": (("jokers", "on"),)}, {"settings": (("dice", "12"),)}],
)
def test_an_unknown_game_rule_or_value_asks_for_an_upgrade(table, later):
    with pytest.raises(NeedsUpgrade, match="upgrade Undercup"):
        check_table(replace(table, **later))
    signed = replace(signed_table(), table=replace(table, **later))
    assert "upgrade Undercup" in judged(framed([encode(1), encode(signed)])).message


def test_a_later_version_asks_for_an_upgrade_whatever_its_table_looks_like():
    found = judged(framed([encode(1), encode([[4, "anything"], {"else": 1}])]))
    assert "protocol version 4" in found.message and "upgrade Undercup" in found.message


@pytest.mark.parametrize(
    "settings",
    [
        (("wild", "1"), ("dice", "3")),
        (("dice", "03"),),
        (("DICE", "3"),),
        (("dice", "3"), ("dice", "4")),
        (("dice", "3"), ("dice", "3")),
    ],
)
def test_the_rules_are_written_in_order_and_tidy(table, settings):
    with pytest.raises(Malformed, match="one valid form"):
        check_table(replace(table, settings=settings))


def test_version_1_keeps_its_own_games_and_rules(table):
    old = replace(table, version=1, settings=VERSION_1)
    check_table(old)
    assert rules_of(old).settings == VERSION_1
    for wrong in (
        replace(old, game="dudo"),
        replace(old, settings=VERSION_1[1:]),
        replace(old, settings=(*VERSION_1, ("stake", "0"))),
    ):
        with pytest.raises(Malformed) as refusal:
            check_table(wrong)
        assert "upgrade" not in str(refusal.value)


def test_a_further_house_rule_changes_no_record_and_no_table(monkeypatch, table):
    room = Room("liars-dice", 2, dice=1)
    room.finish()

    @dataclass(frozen=True, kw_only=True)
    class Later(LiarsDiceRules):
        jokers: bool

    game = GAMES["liars-dice"]
    options = (*game.own_options, Option("jokers", "off", SWITCH, "a later rule"))
    monkeypatch.setitem(GAMES, game.name, changed(game, own_options=options, rules_type=Later))
    assert signed_table().table == table
    assert room.audit().verdict == "clean"
    with RELEASED.open("rb") as record:
        then = json.loads(RELEASED.with_suffix(".json").read_text())
        assert then.items() <= audit(record).to_json().items()  # later releases add fields
