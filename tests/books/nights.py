"""An evening of the weekly group, in real processes."""

from tests.run.helpers import until_between

RULES = ("--rule=dice=1", "--rule=stake=10", "--rule=grace=20")
STAY = ("--stay",)


def sit_down(processes, *homes):
    """The first founds the table. A home's name up to any dash is its player's."""
    names = [home.partition("-")[0] for home in homes]
    opening = ("open", "liars-dice", "--seats", len(homes), *RULES, *STAY)
    seats = [processes.seat(names[0], *opening, home=homes[0])]
    for name, home in zip(names[1:], homes[1:], strict=True):
        seats.append(processes.join(seats[0], name, *STAY, home=home))
    for seat in seats:
        seat.autoplay()
    until_between(seats, 1)
    return seats


def go_home(*seats):
    for seat in seats:
        seat.send({"move": "resign"})
    for seat in seats:
        assert seat.wait() == 0, seat.describe()
    return [seat.expect("receipt") for seat in seats]


def hear(seat, words):
    seat.until(lambda: any(words in note["message"] for note in seat.all("note")), words)
