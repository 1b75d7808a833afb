"""The rules of Underground Movement in words."""

from collections.abc import Iterator

from p2p.games.underground.bots.temperaments import ACCOMPLICE, ACCUSER, GAMBLER, MISER
from p2p.kit.interface import Section
from p2p.phrases import counted
from protocol.games.underground.options import UndergroundRules
from protocol.games.underground.rules import PASS_LIMIT
from protocol.limits import MAX_SEATS

# From the `house_rules` benchmark.
LIVELIEST = "Cheats and calls matter most at 3 seats with dice=10."


def sections(rules: UndergroundRules) -> Iterator[Section]:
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
        "The normal bots, and their tells",
        [
            f'A miser passes single dice and then empty cups, and may say "{MISER.motto}" Keep '
            "quiet about an empty cup, and it pays you back with a fuller one.",
            f'A gambler passes two dice, and everything once it is short. "{GAMBLER.boast}" is '
            "more often true than a bluff.",
            f'An accomplice may say "{ACCOMPLICE.motto}" It covers for empty cups while three '
            "players are in.",
            f'An accuser may say "{ACCUSER.motto}" The fuller the cup that it gets, the likelier '
            "it is to accuse the passer.",
        ],
    )
    yield "For a livelier game", [LIVELIEST]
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
            "If a player vanishes or breaks the protocol, the dice that they touched can never be "
            "checked, so everyone else gets new ones. The next round is played like round one, and "
            "the rounds to a draw count from there. Losing a call or resigning changes no hand.",
        ],
    )


def primer(rules: UndergroundRules) -> list[str]:
    return [
        f"You win by holding exactly {rules.dice} dice, all showing the same face.",
        "Each round, everyone passes some dice to the left, under a cup.",
        "Then you re-roll any dice you like.",
        "Passing nothing, or everything, is cheating.",
        "You may do it, but if you are caught you are out.",
    ]


TELLS = (
    "Normal bots have tells, in their cups and their talk.",
    "A miser grumbles, and passes empty cups. A gambler boasts when it passes all.",
    "An accomplice never looks closely. An accuser counts, and hates a full cup.",
)
