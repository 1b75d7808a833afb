"""The coach's review in words, for a terminal and for the page."""

from collections.abc import Iterator
from itertools import groupby

from p2p.coach import Judged, Review
from p2p.phrases import counted, dice_words, percent
from protocol.games import GAMES


def heading(review: Review) -> str:
    moves = counted(len(review.moves), "move")
    return f"The coach on {review.name}'s {moves} at {GAMES[review.game].title}"


def method(review: Review) -> str:
    return (
        f"The coach is the strong bot, shown only what {review.name} could see. A cost is its "
        f"estimate of how far a move changed the chance of {review.cost_unit}. "
        "Moves made with dice that were never shown are left out."
    )


def played(judged: Judged) -> str:
    return f"Holding {dice_words(judged.dice) if judged.dice else 'no dice'}: {judged.move_words}."


def advised(judged: Judged) -> str:
    if judged.advice == judged.move:
        return "The strong bot would do the same."
    cost = f"Cost: {percent(judged.cost)}." if judged.cost else "No cost."
    return f"The strong bot would {judged.advice_words}. {cost}"


def lessons(review: Review) -> list[str]:
    lines = [f"Round {each.round}. {played(each)} {advised(each)}" for each in review.costliest]
    return lines or ["None: the strong bot finds nothing much to mend."]


def move_by_move(review: Review) -> Iterator[str]:
    yield from (f"{heading(review)}.", method(review))
    for number, moves in groupby(review.moves, lambda each: each.round):
        yield from ("", f"Round {number}")
        for each in moves:
            yield from (f"  {played(each)}", f"    {each.odds}", f"    {advised(each)}")


def costliest(review: Review) -> list[str]:
    return ["The moves that cost most:", *(f"  {line}" for line in lessons(review))]


def review_text(review: Review) -> str:
    """The lessons come last, so that they are what stays on a terminal."""
    return "\n".join([*move_by_move(review), "", *costliest(review)])
