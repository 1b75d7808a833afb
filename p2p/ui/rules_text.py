"""The rules of each game in words, for `undercup rules` and for the rules key at the table."""

import textwrap
from collections.abc import Iterator

from p2p.phrases import counted, dice_count, face_words
from protocol.games import GAMES, house_rules
from protocol.games.liars_dice.options import LIARS_DICE
from protocol.games.underground.rules import PASS_LIMIT
from protocol.limits import MAX_SEATS
from protocol.options import HouseRules

WIDTH = 76  # leaves room for a border on an 80-column screen

_Section = tuple[str, list[str]]


def _liars_dice(rules: HouseRules) -> Iterator[_Section]:
    wild = (
        f"Every {face_words(rules.wild, plural=False)} is wild: it also counts as the bid's face."
        if rules.wild
        else "No face is wild."
    )
    yield (
        "The aim",
        [
            f"Be the last player with dice. {rules.fewest_seats} to {MAX_SEATS} players start with "
            f"{dice_count(rules.dice)} each, which only their owner sees. {wild}"
        ],
    )
    anytime = ", and anyone may call it at any time" if rules.out_of_turn else ""
    spot_on = "Spot on says that the count is exactly the amount. Only the player on turn calls it."
    yield (
        "A round",
        [
            "Everyone rolls. One player opens with a bid, and the turn moves left.",
            "A bid is an amount and a face. 3 fours claims that all the dice on the table show at "
            "least three fours. The amount cannot be more than the number of dice.",
            "On your turn, raise or call. A raise names a higher face with the same amount, or a "
            "higher amount.",
            f"Bluff says that the count is below the amount{anytime}.",
            spot_on if rules.spot_on else "Spot on is switched off at this table.",
            "A call lifts every cup. If the caller is right the bidder loses a die, and otherwise "
            "the caller does. A player with no dice is out.",
        ],
    )
    at_once = [
        "A bluff called out of turn beats whatever the player on turn does at the same time. "
        "Of several such calls, the first to the left of that player counts."
    ]
    yield (
        "Rulings",
        [
            "A higher amount may name any face, so 3 threes follows 2 fives."
            if rules.lower_face
            else "At this table no raise may name a lower face.",
            "A call needs a bid, made by someone else. It belongs to the bid that you were looking "
            "at: if that has been raised meanwhile, the call is refused.",
            *(at_once if rules.out_of_turn else []),
            "Of bidder and caller, the one who lost no die opens the next round.",
            "If a player leaves in mid-round, everyone rolls again. A call already made still "
            "stands if the missing dice could not change it.",
        ],
    )


def _underground(rules: HouseRules) -> Iterator[_Section]:
    yield (
        "The aim",
        [
            f"Hold exactly {rules.dice} dice, all showing one face. You win the moment that you "
            f"do: after passing, receiving or rolling. {rules.fewest_seats} to {MAX_SEATS} players "
            f"start with {rules.dice} hidden dice each. An opening hand that would win is rolled "
            "again."
        ],
    )
    when = "In every round" if rules.limit_every_round else "In round one"
    yield (
        "A round",
        [
            "Pass. All at once, everyone puts dice in a cup for the player on their left. "
            f"{when} the limit is {PASS_LIMIT} dice.",
            "Receive. The dice keep their faces. Nobody else sees how many moved, so hands grow "
            "and shrink in secret.",
            "Call and re-roll. Choose at most one call, and any of your dice to roll again.",
        ],
    )
    yield (
        "The two cheats, and the two calls",
        [
            "Passing an empty cup is forbidden, and you may do it anyway. Its receiver alone may "
            "call empty cup, which puts you out, or keep quiet as your accomplice.",
            "Passing all your dice is forbidden too, and just as possible. Anyone may accuse "
            "anyone of having no dice. If that is true the accused is out, and otherwise the "
            "accuser is. Only the accuser sees the proof.",
        ],
    )
    yield (
        "Rulings",
        [
            "The game takes three players or more, unless two-seats is on.",
            f"A winning hand is {rules.dice} alike and no other die. Players who get one at the "
            "same moment share the win.",
            "After round one any number of dice may be passed, unless pass-limit is every-round.",
            "A no-dice call asks whether this round's pass emptied the accused's hand, whatever "
            "came in afterwards. It cannot be called in round one.",
            "Calls are chosen in secret and settled before the re-roll counts: empty cups first, "
            "then accusations, each in seat order. A call lapses if either player is already out.",
            "A player who leaves takes their dice away, and the ring closes. Whoever outlasts "
            f"the others wins. If all go out, or nobody wins in {counted(rules.rounds, 'round')}, "
            "it is a draw.",
        ],
    )


def _house_rules(rules: HouseRules) -> _Section:
    settings = dict(rules.settings)
    return (
        "House rules (set with --rule NAME=VALUE)",
        [
            f"{option.name}={settings[option.name]}: {option.meaning}. "
            f"Values: {option.allowed}. Default: {option.default}."
            for option in GAMES[rules.game].options
        ],
    )


def explain(game: str, rules: HouseRules | None = None, width: int = WIDTH) -> str:
    """The rules as they stand under `rules`, or under the defaults."""
    rules = rules or house_rules(game)
    sections = _liars_dice(rules) if game == LIARS_DICE else _underground(rules)
    wrapper = textwrap.TextWrapper(
        width, initial_indent="- ", subsequent_indent="  ", break_on_hyphens=False
    )
    lines = [GAMES[game].title]
    for title, points in (*sections, _house_rules(rules)):
        lines += ["", title, *map(wrapper.fill, points)]
    return "\n".join(lines)
