from unittest.mock import patch

import pytest

from tests.protocol.scripts import start


@pytest.fixture
def dealt():
    """A table whose opening hands are given by seat, for everyone who replays them."""
    hands = []

    def deal(self, roll):
        self.dice = hands[self.seat]

    def table(*given, **options):
        hands[:] = given
        return start(len(given), **options)

    with patch("protocol.games.underground.hand.Hand._deal", deal):
        yield table
