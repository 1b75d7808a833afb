import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from protocol.errors import BadSetting
from protocol.games import GAMES, house_rules

EVERY_TABLE = {"turn": "120", "grace": "30", "wins": "1", "stake": "0"}


def test_the_defaults_of_liars_dice():
    rules = house_rules("liars-dice")
    switches = {"lower-face": "on", "spot-on": "on", "out-of-turn": "on"}
    switches |= {"half-wilds": "off", "wild-opening": "on", "opener": "winner"}
    switches |= {"calza": "off", "palifico": "off"}
    assert dict(rules.settings) == {"dice": "5", "wild": "none", **switches, **EVERY_TABLE}
    assert (rules.dice, rules.wild, rules.turn, rules.grace, rules.wins) == (5, None, 120, 30, 1)
    assert rules.lower_face and rules.spot_on and rules.out_of_turn


def test_the_defaults_of_underground():
    rules = house_rules("underground")
    own = {"dice": "5", "pass-limit": "first-round", "rounds": "20", "two-seats": "off"}
    assert dict(rules.settings) == own | EVERY_TABLE
    assert (rules.dice, rules.limit_every_round, rules.rounds) == (5, False, 20)


@pytest.mark.parametrize(
    ("game", "name", "value", "field", "expected"),
    [
        ("liars-dice", "dice", "1", "dice", 1),
        ("liars-dice", "dice", "10", "dice", 10),
        ("liars-dice", "wild", "1", "wild", 1),
        ("liars-dice", "wild", "6", "wild", 6),
        ("liars-dice", "lower-face", "off", "lower_face", False),
        ("liars-dice", "spot-on", "off", "spot_on", False),
        ("liars-dice", "out-of-turn", "off", "out_of_turn", False),
        ("liars-dice", "turn", "0", "turn", 0),
        ("underground", "dice", "10", "dice", 10),
        ("underground", "pass-limit", "every-round", "limit_every_round", True),
        ("underground", "rounds", "1", "rounds", 1),
        ("underground", "rounds", "1000", "rounds", 1000),
        ("underground", "grace", "2", "grace", 2),
        ("underground", "wins", "3", "wins", 3),
    ],
)
def test_a_house_rule_takes_effect(game, name, value, field, expected):
    assert getattr(house_rules(game, {name: value}), field) == expected


@pytest.mark.parametrize(
    ("game", "name", "value", "allowed"),
    [
        ("liars-dice", "dice", "0", "1 to 10"),
        ("liars-dice", "dice", "11", "1 to 10"),
        ("liars-dice", "dice", "", "1 to 10"),
        ("liars-dice", "dice", "²", "1 to 10"),
        pytest.param("liars-dice", "dice", "9" * 5000, "1 to 10", id="huge"),
        ("liars-dice", "wild", "7", "none, 1, 2, 3, 4, 5 or 6"),
        ("liars-dice", "spot-on", "maybe", "on or off"),
        ("liars-dice", "turn", "-1", "0 to"),
        ("liars-dice", "wins", "0", "1 to"),
        ("underground", "dice", "4", "5 to 10"),
        ("underground", "rounds", "0", "1 to 1000"),
        ("underground", "rounds", "1001", "1 to 1000"),
        ("underground", "pass-limit", "3", "first-round or every-round"),
        ("underground", "wild", "1", "dice, pass-limit, rounds, two-seats"),
        ("poker", "dice", "5", "liars-dice, dudo or underground"),
    ],
)
def test_a_refusal_names_what_is_allowed(game, name, value, allowed):
    with pytest.raises(BadSetting, match=allowed):
        house_rules(game, {name: value})


@pytest.mark.parametrize(
    ("typed", "clean"),
    [
        (("Liar's Dice", {"wild": "ones"}), ("liars-dice", {"wild": "1"})),
        (("Liar’s dice", {"Spot On": "no"}), ("liars-dice", {"spot-on": "off"})),
        (("liars_dice", {"wild": "Sixes"}), ("liars-dice", {"wild": "6"})),
        (("underground-movement", {"two_seats": "Yes"}), ("underground", {"two-seats": "on"})),
        (
            ("Underground Movement", {"pass limit": "every round"}),
            ("underground", {"pass-limit": "every-round"}),
        ),
    ],
)
def test_games_and_rules_are_read_as_people_write_them(typed, clean):
    assert house_rules(*typed) == house_rules(*clean)


def test_each_choice_has_one_spelling():
    loose = house_rules("liars-dice", {" Spot-On": "OFF ", "DICE": "03"})
    assert loose == house_rules("liars-dice", {"dice": "3", "spot-on": "off"})


@pytest.mark.parametrize(
    ("game", "chosen", "fewest"),
    [("liars-dice", {}, 2), ("underground", {}, 3), ("underground", {"two-seats": "on"}, 2)],
)
def test_table_sizes(game, chosen, fewest):
    rules = house_rules(game, chosen)
    rules.check_seats(fewest)
    rules.check_seats(16)
    for seats in (fewest - 1, 17):
        with pytest.raises(BadSetting, match=f"{fewest} to 16 seats"):
            rules.check_seats(seats)


@settings(derandomize=True, database=None, deadline=None, max_examples=200)
@given(st.sampled_from(tuple(GAMES)), st.data())
def test_any_text_is_refused_or_gives_settings_that_read_back(game, data):
    name = data.draw(st.sampled_from([option.name for option in GAMES[game].options]))
    value = data.draw(st.text(max_size=5) | st.integers(-2, 12).map(str))
    try:
        rules = house_rules(game, {name: value})
    except BadSetting as refusal:
        assert name in str(refusal) and str(refusal).isprintable()
    else:
        assert house_rules(game, dict(rules.settings)) == rules
