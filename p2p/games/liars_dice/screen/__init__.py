"""Liar's Dice and Dudo at the full-screen table."""

from functools import partial

from textual.content import Content

from p2p.games.liars_dice.screen import controls
from p2p.games.liars_dice.screen.draft import BidDraft
from p2p.games.liars_dice.screen.showdown import draw_showdown
from p2p.games.liars_dice.view import BiddingView, bid_words
from p2p.kit.interface import GameScreen
from p2p.kit.screen.colours import ACCENT, QUIET, STRONG
from p2p.kit.screen.dice import DIE_HEIGHT, solid_die
from p2p.kit.screen.lines import beside, middle, row, shortened, spread, text
from p2p.kit.screen.state import ScreenState
from p2p.phrases import dice_count, percent
from protocol.games.liars_dice.events import BidMade, BidPrompt
from protocol.games.liars_dice.odds import bid_odds


def _new_draft(prompt: BidPrompt, view: BiddingView) -> BidDraft | None:
    return BidDraft(prompt, view.round_rules) if "bid" in prompt.moves else None


def _dice_and_bid(view: BiddingView, state: ScreenState, seat: int, width: int) -> Content:
    count = view.counts[seat]
    bid = next((bid for bid in reversed(view.bids) if bid.seat == seat), None)
    said = text(f" {bid.amount}×{bid.face}", STRONG if bid is view.bids[-1] else "") if bid else ""
    held = dice_count(count) if len(dice_count(count)) + len(said) < width else f"{count}▪"
    return row(text(held, QUIET), said)


def _round_rule(view: BiddingView) -> list[Content]:
    if view.palifico:
        return [text("Palifico: one face", ACCENT), text("and nothing is wild", ACCENT)]
    return [text(f"{view.rules.wild}s are wild", ACCENT)] if view.rules.wild else []


def _standing_bid(view: BiddingView, state: ScreenState, width: int) -> list[Content]:
    if not view.bids:
        return [
            text("No bid yet", "bold"),
            text(f"{dice_count(view.total)} under the cups"),
            *_round_rule(view),
        ]
    bid, room = view.bids[-1], min(width - 10, 17)
    bidder = (
        "You bid" if bid.seat == view.seat else f"{shortened(view.name(bid.seat), room - 5)} bids"
    )
    words = [
        text(bidder),
        text(bid_words(bid.amount, bid.face), STRONG),
        text(f"among {dice_count(view.total)}"),
        *_round_rule(view)[-1:],
    ]
    return beside([middle(words, room, DIE_HEIGHT), solid_die(bid.face, ACCENT)])


def _bids(view: BiddingView, state: ScreenState, width: int, height: int) -> list[Content]:
    def line(bid: BidMade) -> Content:
        name = "You" if bid.seat == view.seat else view.name(bid.seat)
        words = text(f" {bid_words(bid.amount, bid.face)}", STRONG if bid is view.bids[-1] else "")
        return spread(text(name), words, width)

    return list(map(line, view.bids[-height:])) or [text("No bid yet", QUIET)]


def _odds(view: BiddingView, state: ScreenState) -> str:
    chances = partial(bid_odds, view.round_rules, view.dice, view.total)
    parts = []
    if bid := view.standing:
        true, exact = map(percent, chances(bid))
        parts.append(f"{bid} true {true}, exact {exact}")
    if isinstance(draft := state.open_draft, BidDraft):
        parts.append(f"your {draft.bid} true {percent(chances(draft.bid).at_least)}")
    return " · ".join(parts) or "shown once there is a bid"


SCREEN = GameScreen(
    new_draft=_new_draft,
    controls=controls.draw_bidding,
    felt=_standing_bid,
    seat=_dice_and_bid,
    card=draw_showdown,
    task=lambda view: "raise the bid, or call it" if view.bids else "open the bidding",
    odds=_odds,
    round_note=lambda view: " · palifico" * view.palifico,
    tally=_bids,
    tally_title=lambda view: "Bids so far",
    takes_turns=True,
    card_covers_log=True,
    call_keys=controls.CALL_KEYS,
    calls=controls.draw_calls,
    why_no_call=controls.why_no_call,
)
