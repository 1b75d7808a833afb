"""Who pays whom.

Netting everyone's chips would let a cheat invent wins over a puppet, and so pass its debt to that
puppet. So chips are netted only among people who were all in the games concerned: what anyone
pays or is paid follows from their own games alone. It also stays fixed once they have gone home.
"""

from collections import Counter
from collections.abc import Callable, Iterator, Mapping
from itertools import combinations
from typing import TypeAlias

Debts: TypeAlias = dict[tuple[bytes, bytes], int]  # by payer and payee

_LARGEST_CIRCLE = 4  # of people who settle among themselves, as far as is cheap to look


def settle(chips_by_company: Mapping[frozenset[bytes], Mapping[bytes, int]]) -> Debts:
    """A company is the people of some games, and has the chips that each won in those games."""
    added: dict[frozenset[bytes], Counter[tuple[bytes, bytes]]] = {}
    for company in sorted(chips_by_company, key=len, reverse=True):
        # What they owe each other from games that all of them were in can be netted too.
        among = Counter[tuple[bytes, bytes]]()
        for larger in (each for each in added if each > company):
            among.update({pair: n for pair, n in added[larger].items() if company >= {*pair}})
        chips = Counter(chips_by_company[company])
        for (payer, payee), amount in among.items():
            chips.update({payer: -amount, payee: amount})
        added[company] = Counter({(a, b): amount for a, b, amount in _fewest(chips)})
        added[company].subtract(among)
    total = Counter[tuple[bytes, bytes]]()
    for debts in added.values():
        total.update(debts)
    return netted(total)


def netted(debts: Mapping[tuple[bytes, bytes], int]) -> Debts:
    """One payment for each pair, the largest first."""
    pairs = {(a, b) for pair in debts for a, b in (pair, pair[::-1])}
    net = {pair: debts.get(pair, 0) - debts.get((pair[1], pair[0]), 0) for pair in pairs}
    return {pair: net[pair] for pair in sorted(net, key=lambda p: (-net[p], p)) if net[pair] > 0}


def renamed(debts: Debts, person: Callable[[bytes], bytes]) -> Debts:
    """Two keys become one person only after settling, so nobody else's payments change."""
    total = Counter[tuple[bytes, bytes]]()
    for (payer, payee), amount in debts.items():
        total[person(payer), person(payee)] += amount
    return netted(total)


def _fewest(chips: Mapping[bytes, int]) -> Iterator[tuple[bytes, bytes, int]]:
    """Each circle whose chips sum to nothing saves a payment, so small ones are taken out first."""
    left = {person: chips[person] for person in sorted(chips) if chips[person]}
    for size in range(2, _LARGEST_CIRCLE + 1):
        for circle in combinations(list(left), size):
            if all(each in left for each in circle) and not sum(left[each] for each in circle):
                yield from _most_owing_to_most_owed({each: left.pop(each) for each in circle})
    yield from _most_owing_to_most_owed(left)


def _most_owing_to_most_owed(left: dict[bytes, int]) -> Iterator[tuple[bytes, bytes, int]]:
    while any(left.values()):
        payer, payee = min(left, key=left.__getitem__), max(left, key=left.__getitem__)
        amount = min(-left[payer], left[payee])
        left[payer] += amount
        left[payee] -= amount
        yield payer, payee, amount
