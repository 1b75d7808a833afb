"""The bot sits in seat 1: cups come from seat 0, and go to seat 2 if there is one."""

from random import Random

from p2p.games.underground.bots.strong import StrongCollector
from p2p.games.underground.bots.temperaments import NormalCollector
from protocol.games import house_rules
from protocol.games.underground.events import CallSettled, Cup, Passed, PassPrompt, RerollPrompt
from protocol.games.underground.moves import Pass, Reroll
from tests.bots.fast_table import play, start_event
from tests.bots.reference_players import RandomPlayer
from tests.rules.random_rules import random_rules


class Scene:
    def __init__(self, seats=4, **chosen):
        chosen = {name.replace("_", "-"): value for name, value in chosen.items()}
        rules = house_rules("underground", {"two-seats": "on", **chosen})
        self.bot = StrongCollector(start_event(rules, 1, "abcd"[:seats]), Random(0))
        self.seats, self.round, self.last_cup = seats, 0, ()

    def swap(self, sent=(1,), received=(2,), kept=()):
        self.round, self.last_cup = self.round + 1, received
        self.bot.see(Passed(self.round, 2 % self.seats, sent, kept))
        self.bot.see(Cup(self.round, 0, received))
        return self

    def next_pass(self, *hand):
        limit = 3 if self.bot.rules.limit_every_round else len(hand)
        prompt = PassPrompt(1, self.round + 1, True, ("pass",), hand, limit, 2 % self.seats)
        return self.bot.answer(prompt)

    def reroll(self, *hand):
        others = tuple(seat for seat in range(self.seats) if seat != 1 and self.round > 1)
        prompt = RerollPrompt(1, self.round, True, ("reroll",), hand, not self.last_cup, others)
        return self.bot.answer(prompt)


def test_it_passes_its_loneliest_die():
    assert Scene().next_pass(2, 2, 4, 6, 6) == Pass((4,))


def test_it_sheds_the_surplus_when_that_wins():
    assert Scene().swap().next_pass(1, 3, 3, 3, 3, 3, 3, 6) == Pass((1, 3, 6))


def test_it_keeps_a_surplus_small_enough_to_shed_under_a_pass_limit():
    scene = Scene(pass_limit="every-round").swap(received=(1, 2, 3))
    assert len(scene.next_pass(1, 2, 3, 3, 3, 4, 5, 6).dice) == 3


def test_between_two_pairs_it_collects_what_its_neighbour_gives_away():
    assert Scene().swap(received=(6,)).reroll(2, 2, 4, 6, 6) == Reroll((2, 2, 4))
    assert Scene().swap(received=(2,)).reroll(2, 2, 4, 6, 6) == Reroll((4, 6, 6))


def test_it_passes_an_empty_cup_when_an_honest_pass_would_leave_it_short():
    assert Scene().swap().next_pass(3, 3, 3, 3) == Pass(())


def test_it_cheats_again_on_a_neighbour_who_kept_quiet_when_it_lacks_a_die():
    assert Scene().swap(sent=()).next_pass(1, 2, 3, 3) == Pass(())
    assert Scene().swap(sent=(1,)).next_pass(1, 2, 3, 3) != Pass(())


def test_it_covers_for_a_generous_neighbour_who_has_run_dry():
    scene = Scene().swap(received=(1, 2, 4)).swap(received=(4, 5, 6)).swap(received=())
    assert scene.reroll(1, 3, 3, 3, 5, 6).call is None


def test_it_calls_the_empty_cup_of_a_neighbour_who_is_hoarding():
    assert Scene().swap().swap(received=()).reroll(1, 3, 3, 3).call == "empty-cup"


def test_it_never_covers_for_its_last_rival():
    scene = Scene(seats=2).swap(received=(1, 2, 4)).swap(received=(4, 5, 6)).swap(received=())
    assert scene.reroll(1, 3, 3, 3, 5, 6).call == "empty-cup"


def test_it_accuses_when_its_count_says_that_nothing_was_kept():
    def call_after(second_cup):
        move = Scene(seats=2).swap(received=(1, 2, 4)).swap(received=second_cup).reroll(3, 4)
        return move.call, move.accused

    assert call_after((1, 5, 6)) == ("no-dice", 0)
    assert call_after((1, 5)) == (None, None)


def test_it_accuses_at_a_full_table_when_it_has_seen_every_die():
    scene = Scene(seats=3).swap(received=(1, 2, 4)).swap(received=(1, 2, 4))
    assert scene.reroll(1, 1, 2, 2, 3, 3, 4, 4, 5).call is None
    scene.swap(received=(1, 2, 3, 4, 5, 6), kept=(1, 2, 2, 3, 3, 4, 4, 5))
    assert scene.reroll(1, 1, 2, 2, 2, 3, 3, 3, 4, 4, 4, 5, 5, 6).call == "no-dice"


def games_against(rivals):
    rules = house_rules("underground", {"two-seats": "on"})
    for seed in range(400):
        table = play(rules, [StrongCollector, *rivals], Random(seed), people=1)
        yield table, table.entrant_at.index(0)


def test_in_whole_games_it_cheats_and_covers():
    cheats = covers = 0
    for table, seat in games_against([NormalCollector] * 3):
        for prompt, move in ((p, m) for by, p, m in table.moves if by == seat):
            cheats += move == Pass(()) and len(prompt.dice) > 1
            covers += isinstance(move, Reroll) and prompt.empty_cup and not move.call
    assert min(cheats, covers) >= 5


def test_head_to_head_it_accuses_often_and_is_never_wrong():
    accusations = [
        event.loser != seat
        for table, seat in games_against([RandomPlayer])
        for event in table.public
        if isinstance(event, CallSettled) and (event.call, event.caller) == ("no-dice", seat)
    ]
    assert len(accusations) > 50 and all(accusations)


def test_its_advice_is_free_and_a_thrown_away_win_costs_most_of_a_game():
    bot, hand = Scene().swap().bot, (1, 3, 3, 3, 3, 3)
    prompt = PassPrompt(1, 2, True, ("pass",), hand, 6, 2)
    assert bot.advise(prompt) == bot.advise(prompt, Pass((1,))) == (Pass((1,)), 0)
    costs = [bot.advise(prompt, Pass(cup)).cost for cup in [(3,), (3, 3, 3), hand]]
    assert 0.2 < costs[0] < costs[1] < costs[2] <= 1


def test_it_prices_a_blind_accusation_and_a_wasted_roll():
    bot, hand = Scene().swap().swap().bot, (1, 3, 3, 3, 3)
    prompt = RerollPrompt(1, 2, True, ("reroll",), hand, False, (0, 2, 3))
    advice, no_cost = bot.advise(prompt, Reroll((1,)))
    assert (advice, no_cost) == (Reroll((1,)), 0)
    idle, wild = (
        bot.advise(prompt, move).cost for move in (Reroll(()), Reroll((1,), "no-dice", 3))
    )
    assert 0.05 < idle < wild < 0.7


def test_every_legal_move_has_a_cost_under_any_rules():
    class Judged(RandomPlayer):
        def __init__(self, start, random):
            super().__init__(start, random)
            self.coach = StrongCollector(start, Random(0))
            self.see = self.coach.see

        def answer(self, prompt):
            move = super().answer(prompt)
            costs.append(self.coach.advise(prompt, move).cost)
            return move

    costs = []
    for seed in range(40):
        random = Random(seed)
        rules = random_rules("underground", random)
        play(rules, [Judged] * random.randint(rules.fewest_seats, 5), random)
    assert len(costs) > 300 and min(costs) == 0 and 0.5 < max(costs) <= 1
