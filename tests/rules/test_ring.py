from itertools import combinations

from protocol.ring import left_of, right_of


def test_the_next_seat_is_to_the_left_and_the_ring_wraps():
    assert [left_of(seat, range(4)) for seat in range(4)] == [1, 2, 3, 0]


def test_seats_that_are_out_are_skipped():
    assert left_of(0, {0, 3, 4}) == 3
    assert right_of(3, {0, 3, 4}) == 0


def test_a_seat_that_is_out_still_has_neighbours():
    assert (right_of(5, {1, 3}), left_of(5, {1, 3})) == (3, 1)


def test_right_undoes_left_in_every_ring():
    for size in range(1, 7):
        for players in combinations(range(6), size):
            assert all(right_of(left_of(seat, players), players) == seat for seat in players)
