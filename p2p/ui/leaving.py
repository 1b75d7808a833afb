"""What it costs to leave a game that is under way, for the screen and for plain mode."""

from p2p.kit.view import TableView
from p2p.phrases import counted
from p2p.ui.evening_words import signed


def _own_bots(view: TableView) -> list[str]:
    if view.start is None or view.seat is None:
        return []
    owners = zip(view.names, view.start.run_by, strict=True)
    return [name for name, owner in owners if owner == view.name(view.seat)]


def at_stake(view: TableView) -> int:
    """Whoever runs a bot answers for its stake. Among your own bots alone, nobody is paid."""
    if not view.is_under_way or view.seat is None or view.has_only_your_bots:
        return 0
    return view.rules.stake * (1 + len(_own_bots(view)))


def cost(view: TableView) -> str:
    bots, chips = len(_own_bots(view)), counted(at_stake(view), "chip")
    if view.has_only_your_bots or not view.is_under_way:
        return ""
    too = "Your bot leaves too. " if bots == 1 else f"Your {bots} bots leave too. " * bool(bots)
    if not at_stake(view):
        return too.strip()
    whose = "your stake" + (" and its stake" if bots == 1 else " and theirs" * bool(bots))
    how = "Resigning, or being voted out," if view.playing else "This game"
    return f"{too}{how} costs you {chips}: {whose}."


def balance(view: TableView, is_for_good: bool) -> list[str]:
    """For when the program ends in a staked game, which no score holds yet."""
    if not (stake := at_stake(view)) or view.seat is None:
        return []
    scores, yours = view.evening.scores, {view.name(view.seat), *_own_bots(view)}
    rows = zip(scores.names, scores.chips, strict=False) if scores else ()
    after = signed(sum(chips for name, chips in rows if name in yours) - stake)
    bots = ", with your bots" * (len(yours) > 1)
    lost = f"{counted(stake, 'chip')} in this game{bots}, which leaves you at {after}."
    if is_for_good or not yours & set(map(view.name, view.players)):
        return [f"You lose {lost}"]
    return [f"If the others finish without you, you lose {lost}"]
