"""The evening page's sections on the scores and the verdict. Damage fails an assertion."""

from collections import Counter
from itertools import combinations

from tests.audit.verifier.facts import Facts, Table
from tests.audit.verifier.results import Result
from tests.audit.verifier.values import frames


def last_match(results, heirs):
    """The wins in the last game's match, and its champions."""
    carried, wins, champions = {}, Counter(), []
    for result in results:
        wins = carried.get(result, Counter()) + Counter(heirs[key] for key in result.wins)
        goal = int(result.log.rules["wins"])
        champions = [heir for heir, won in wins.items() if won >= goal]
        if goal > 1 and not champions and not result.is_cut_short:
            successors = [other for other in results if result.leads_to(other)]
            if len(successors) == 1:
                carried[successors[0]] = wins
    return wins, champions


def settle(chips):
    left, circles = sorted(key for key in chips if chips[key]), []
    for size in (2, 3, 4):
        for circle in combinations(tuple(left), size):
            if set(circle) <= set(left) and not sum(chips[key] for key in circle):
                circles.append(circle)
                left = [key for key in left if key not in circle]
    for circle in (*circles, left):
        held = {key: chips[key] for key in circle}
        while any(held.values()):
            payer, payee = min(held, key=held.get), max(held, key=held.get)
            amount = min(-held[payer], held[payee])
            held[payer] += amount
            held[payee] -= amount
            yield payer, payee, amount


def payments(results, heirs):
    companies, entered, net = {}, [], Counter()
    for result in (each for each in results if any(each.chips.values())):
        voice = result.table.voice
        company = frozenset(map(voice, result.players))
        for key in result.players:
            companies.setdefault(company, Counter())[voice(key)] += result.chips[key]
    for company in sorted(companies, key=len, reverse=True):
        chips = companies[company]
        debts = [debt for wider, *debt in entered if wider > company and {*debt[:2]} <= company]
        for payer, payee, amount in debts:
            chips[payer] -= amount
            chips[payee] += amount
            entered.append((company, payer, payee, -amount))
        entered += [(company, *payment) for payment in settle(chips)]
    for _, payer, payee, amount in entered:
        net[heirs[payer], heirs[payee]] += amount
        net[heirs[payee], heirs[payer]] -= amount
    return sorted(((*pair, n) for pair, n in net.items() if n > 0), key=lambda p: (-p[2], p))


def judge(log, records):
    """`log` is the bytes of evening.log, and `records` those of each .rec file beside it."""
    facts, copies = Facts(log), {}
    for data in records:
        copies.setdefault(Table(list(frames(data))[1]).id, []).append(data)
    games = {*facts.blocks, *(facts.tables[game].after for game in facts.blocks), *copies} - {None}
    assert games <= facts.tables.keys() & copies.keys()
    judged = {
        game: Result(facts, facts.tables[game], copies[game]) for game in facts.in_order(games)
    }
    assert all(judged[game].log.step >= blocks for game, blocks in facts.blocks.items())
    results = [result for result in judged.values() if result.log.step]
    heirs, names = facts.heirs(), facts.names()
    wins, pending, chips = Counter(), Counter(), Counter()
    for result in results:
        for key in result.players:
            wins[names[key]] += key in result.wins
            pending[names[key]] += key in result.pending
            chips[names[key]] += result.chips[key]
    at_fault = {names[key] for result in results for key in result.at_fault}
    owing = {names[key] for result in results for key in result.owing}
    match_wins, champions = last_match(results, heirs)
    own = [result.verdict for result in judged.values()]
    verdicts = {
        "faults": at_fault or "faults" in own,
        "unfinished": facts.playing in judged and judged[facts.playing].verdict == "unfinished",
        "unverified": owing or "unverified" in own,
    }
    return {
        "verdict": next((name for name, applies in verdicts.items() if applies), "clean"),
        "games": [game.hex() for game in judged],
        "verdicts": own,
        "wins": dict(wins),
        "pending": dict(pending),
        "chips": dict(chips),
        "payments": [
            {"from": names[payer], "to": names[payee], "chips": amount}
            for payer, payee, amount in payments(results, heirs)
        ],
        "owing": [name for name in wins if name in owing],
        "at_fault": sorted(at_fault),
        "match": {
            "wins": {names[heir]: won for heir, won in match_wins.items()},
            "champions": [names[heir] for heir in champions],
        },
    }
