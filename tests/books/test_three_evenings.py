"""A weekly group, with real processes: changing founders, an absentee, a new laptop, a payment."""

import json

from p2p.store.home import Home
from p2p.ui.books.book import Book
from tests.books.nights import go_home, hear, sit_down
from tests.harness.processes import wait_until
from tests.run.helpers import until_between


def books(processes, home):
    return json.loads(processes.run("books", "--json", home=home).stdout)


def games_in(home):
    return sum(len(evening.games) for evening in Book(Home(home)).ledger.evenings)


def test_the_regulars_books_agree(processes):
    ann, bob, cy = sit_down(processes, "Ann", "Bob", "Cy")
    (receipt,) = go_home(cy)
    for seat in (ann, bob):
        seat.send({"move": "ready"})
    until_between((ann, bob), 2)
    payments = ann.all("scores")[-1]["payments"]
    assert receipt["payments"] == [each for each in payments if "Cy" in each.values()]
    assert (receipt["games"], receipt["chips"]) == (1, 20 if receipt["wins"] else -10)
    go_home(ann, bob)

    bob, ann = sit_down(processes, "Bob", "Ann")
    table = bob.expect("start")["table"]
    go_home(bob, ann)
    processes.run("paid", "bob", "7", home="Ann")

    cy, ann, bob = sit_down(processes, "Cy", "Ann", "Bob-new")
    for seat in (cy, ann):
        seat.expect("strangers", names=["Bob"])
        seat.send({"move": "vouch", "name": "Bob"})
    hear(bob, "is the same person on a new machine")
    hear(bob, "Ann has signed for 7 chips from you")
    wait_until(lambda: (games_in(bob.home), games_in(cy.home)) == (4, 3), "the earlier games")
    go_home(cy, ann, bob)

    assert [each["games"] for each in books(processes, "Cy")["evenings"]] == [2, 1]
    processes.run("export", table, "missed", "--evening", home="Ann")
    assert "Added" in processes.run("import", "missed", home="Cy").stdout
    agreed = books(processes, "Ann")
    assert books(processes, "Cy") == agreed == books(processes, "Bob-new")
    people = {each["name"]: each for each in agreed["people"]}
    assert {name: each["games"] for name, each in people.items()} == {"Ann": 4, "Bob": 4, "Cy": 2}
    assert people["Bob"]["balance"] == people["Bob"]["chips"] + 7
    assert "Ann: the same key as in your game of" in processes.run("audit", home="Cy").stdout


def test_a_receipt_names_a_second_bob_as_the_books_do(processes):
    go_home(*sit_down(processes, "Ann", "Bob"))
    ann, bob = sit_down(processes, "Ann", "Bob-new")
    ann.expect("strangers", names=["Bob"])
    receipt, _ = go_home(ann, bob)
    (tonight,) = receipt["payments"]
    assert {tonight["from"], tonight["to"]} == {"Ann", "Bob 2"} and tonight in receipt["due"]


def test_a_founder_who_went_home_can_come_back_until_everyone_has(processes):
    ann, bob, cy = sit_down(processes, "Ann", "Bob", "Cy")
    go_home(ann)
    go_home(bob)
    ann = processes.resume("Ann", "--stay")
    ann.expect("between")
    go_home(ann, cy)
    late = processes.resume("Ann", "--stay")
    assert late.wait() == 4 and "nobody answers at that table any more" in late.stderr
