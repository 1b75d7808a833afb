from p2p.kit.interface import GameWording
from p2p.kit.sentences import does
from p2p.kit.view import TableView
from tests.tiny.definition import Taken


def _primer(rules):
    return [f"Take 1 to 3 dice from a pile of {rules.pile}. The last one wins."]


def _describe(event, view):
    return [f"{does(view, event.seat, 'take')} {event.count}."] if isinstance(event, Taken) else []


WORDING = GameWording(
    view=TableView,
    pitch=lambda rules: "Take the last die.",
    primer=_primer,
    rules=lambda rules: [("The aim", _primer(rules))],
    describe=_describe,
    checked="every take",
    ending=lambda rules, reason: "with the last die",
)
