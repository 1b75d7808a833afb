"""The Textual app of the table: it lays out the panels, and hands keys and clicks to `Actions`."""

import asyncio
from typing import ClassVar

from textual import events
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import Horizontal, Vertical
from textual.message import Message
from textual.widgets import Input

from p2p.frontend import Command, Hold, Leave, Proposal, Say, Submit
from p2p.kit.typed.words import Unreadable, fold
from p2p.phrases import sentence
from p2p.ui.screen.actions import Actions
from p2p.ui.screen.aside import draw_aside, draw_tally
from p2p.ui.screen.bars import draw_notice, draw_status, draw_title, notice_of
from p2p.ui.screen.base_app import UndercupApp
from p2p.ui.screen.controls import draw_controls
from p2p.ui.screen.fields import Entry, one_line, typed_text
from p2p.ui.screen.forms import ProposalForm
from p2p.ui.screen.hand import draw_hand
from p2p.ui.screen.keys import draw_keys
from p2p.ui.screen.log import draw_log
from p2p.ui.screen.panel import Acted, Panel
from p2p.ui.screen.past_keys import PastKeys
from p2p.ui.screen.presses import Presses
from p2p.ui.screen.ring import draw_ring
from p2p.ui.screen.sheets import covers_log, covers_table, draw_sheet
from p2p.ui.screen.state import TableState
from p2p.ui.typed.evening import read_naming
from protocol.errors import BadText
from protocol.text import check_chat

# By the key that opens the bottom line: the command that it completes, and what it asks for.
_LINES = {
    "t": ("", "Say something. Enter sends it, Esc goes back."),
    "z": ("vouch", "Who is a friend on a new machine? Enter vouches, Esc goes back."),
    "$": ("paid", "Who paid you, and how much? As in: Bob 20. Enter signs, Esc goes back."),
}
_LARGE = 120  # columns from which the scores and the tally have one of their own
_ROOM_FOR_ALL = 150  # from which no card or sheet covers that or the log
_SIDE_PERCENT = 31  # as in the style sheet


class Changed(Message):
    """Events have come since the last drawing."""


class TableApp(UndercupApp[None]):
    CSS_PATH = ["table.tcss", "forms.tcss"]  # noqa: RUF012
    AUTO_FOCUS = None
    HORIZONTAL_BREAKPOINTS = [(0, "-narrow"), (76, "-wide"), (_LARGE, "-large")]  # noqa: RUF012
    VERTICAL_BREAKPOINTS = [(0, "-tiny"), (10, "-short"), (18, "-tall")]  # noqa: RUF012
    BINDINGS: ClassVar[list[BindingType]] = [Binding("ctrl+c,ctrl+q", "interrupt", priority=True)]

    def __init__(self, state: TableState, submit: Submit) -> None:
        super().__init__()
        self._state = state
        self._submit = submit
        self._looks = PastKeys(self, state, self.state_changed)
        self._actions = Actions(
            state, submit, self._open_form, self._looks.do, self.copy_to_clipboard
        )
        self._presses = Presses()
        self._verb = ""  # that the bottom line completes, if it is not for chat
        self._is_holding = False
        self._finished = False
        self._redraw_due = False
        self._changes_drawn = -1
        self._notice_drawn = ""
        self._panels: dict[str, Panel] = {}
        self._task_factory = asyncio.get_running_loop().get_task_factory()

    def on_load(self) -> None:
        # From Python 3.12 Textual makes every task start eagerly, but the loop is the seat's too.
        asyncio.get_running_loop().set_task_factory(self._task_factory)

    def compose(self) -> ComposeResult:
        state = self._state
        with Vertical(id="frame"):
            yield Panel(state, draw_title, "title")
            with Horizontal(id="stage"):
                yield Panel(state, draw_aside, "aside")
                with Vertical(id="table"):
                    yield Panel(state, draw_ring, "ring")
                    yield Panel(state, draw_hand, "hand")
                yield Panel(state, draw_sheet, "sheet")
                with Vertical(id="side"):
                    yield Panel(state, draw_tally, "tally")
                    yield Panel(state, draw_log, "log", wheel="log ")
            yield Panel(state, draw_status, "status")
            yield Panel(state, draw_controls, "controls")
            yield Panel(state, draw_notice, "notice")
            yield Panel(state, draw_keys, "keys")
            yield Entry(
                compact=True,
                select_on_focus=False,
                disabled=True,
                id="chat",
            )

    def on_mount(self) -> None:
        self._panels = {str(panel.id): panel for panel in self.query(Panel)}
        self._chat = self.query_one(Input)
        self._table, self._side = self.query_one("#table"), self.query_one("#side")
        self._chat.cursor_blink = False
        self.set_interval(1, self.tick)
        self._redraw()
        if self._finished:
            self.exit()

    def finish(self) -> None:
        """`exit`, but safe while the app is starting, when Textual would leave it half built."""
        self._finished = True
        if self._panels:
            self.exit()

    def state_changed(self) -> None:
        """However many events come at once, they are drawn once."""
        if self._panels and not self._redraw_due:
            self._redraw_due = self.post_message(Changed())

    def on_changed(self) -> None:
        self._redraw_due = False
        self._redraw()

    def tick(self) -> None:
        self._state.expire_card()
        if (self._state.changes, self._state.notice) != (self._changes_drawn, self._notice_drawn):
            self._redraw()
        else:
            self._panels["status"].redraw()
            if self._state.view.waiting or self._state.view.missed or self._state.quitting:
                self._panels["controls"].redraw()

    def _redraw(self) -> None:
        self._follow_state()
        self._lay_out()
        state = self._state
        self._notice_drawn = state.notice
        long_notice = self._chat.disabled and len(notice_of(state)) > self.size.width - 4
        self._panels["notice"].set_class(long_notice, "long")
        self._panels["keys"].set_class(long_notice or not self._chat.disabled, "covered")
        for panel in self._panels.values():
            panel.redraw()
        if state.changes != self._changes_drawn:
            self._changes_drawn = state.changes
            self.call_after_refresh(state.drawn, state.changes)

    def on_resize(self) -> None:
        self.state_changed()

    def _lay_out(self) -> None:
        state, (width, height) = self._state, self.size
        covered, is_large = covers_table(state), width >= _LARGE
        has_room_for_all = width >= _ROOM_FOR_ALL and state.view.evening.has_begun
        shows_sides = has_room_for_all or not covers_log(state)
        has_tally = state.view.is_under_way and shows_sides
        self._table.display = not covered
        self._panels["sheet"].display = covered
        self._side.set_class(not shows_sides, "covered")
        self._panels["aside"].display = has_tally and is_large
        self._panels["controls"].set_class(has_tally and is_large, "beside-aside")
        tally = self._panels["tally"]
        tally.display = has_tally and state.game.needs_tally and not is_large
        if tally.display:
            # It grows by a row a round, and leaves the log at least half.
            rows = len(draw_tally(state, width * _SIDE_PERCENT // 100 - 1, max(height - 8, 4) // 2))
            tally.styles.height = rows + 1

    def _follow_state(self) -> None:
        """What the state calls for, besides drawing."""
        state, evening = self._state, self._state.view.evening
        if state.bell_is_due and state.has_bell:
            self.bell()
        state.bell_is_due = False
        if state.holds_the_game != self._is_holding:
            self._is_holding = state.holds_the_game
            evening.hold(self._is_holding)
            self._submit(Hold(self._is_holding))
        if state.leaves_on_break and evening.rest:
            state.leaves_on_break = False
            self._submit(Leave())
        if evening.between is None and isinstance(self.screen, ProposalForm):
            self._uncover()
        self._looks.fetch_story()

    @property
    def _is_covered(self) -> bool:
        return len(self.screen_stack) > 1

    def _open_form(self) -> None:
        def send(proposal: Proposal | None) -> None:
            if proposal:
                self._submit(proposal)
            self._state.unsettle()
            self.state_changed()

        self.push_screen(ProposalForm(self._state.view.current_rules), send)

    def _uncover(self) -> None:
        if self._is_covered:
            self.screen.dismiss()

    def on_paste(self, event: events.Paste) -> None:
        """Pasted text can only be meant for the chat line."""
        if self._state.may_talk and not self._is_covered:
            self._act("t", self._state.clock())
            self._chat.insert_text_at_cursor(one_line(event.text))

    def on_key(self, event: events.Key) -> None:
        printable = event.character if event.is_printable and event.key != "space" else None
        action = (printable or event.key).lower()
        at = self._pressed_at(action, event)  # even on another screen, which it may be held past
        if self._is_covered:
            return
        if self._chat.disabled:
            self._act(action, at)
        elif event.key == "escape":
            self._close_chat()
        else:
            # The chat line missed this key: it came hard on the heels of `t`, or after a click.
            self.screen.set_focus(self._chat)
            self._chat.insert_text_at_cursor(typed_text(event))

    def on_acted(self, event: Acted) -> None:
        self._act(event.action, self._pressed_at(event.action, event))

    def action_interrupt(self) -> None:
        self._uncover()
        self._close_chat()
        self._act("ctrl+c", self._state.clock())

    def _pressed_at(self, action: str, event: Message) -> float:
        age = Message().time - event.time
        return self._presses.began(action, self._state.clock() - age)

    def _act(self, action: str, at: float) -> None:
        evening = self._state.view.evening
        if action in _LINES and self._state.may_talk and (action == "t" or evening.has_begun):
            if self._chat.disabled:
                was, (self._verb, self._chat.placeholder) = self._verb, _LINES[action]
                if self._verb or was:
                    self._chat.value = "".join(evening.strangers[:1]) * (action == "z")
                    self._chat.cursor_position = len(self._chat.value)
            self._chat.disabled = False
            self.screen.set_focus(self._chat)
        else:
            self._actions.do(action, at)
        self._redraw()

    def on_input_submitted(self, event: Input.Submitted) -> None:
        if said := event.value.strip():
            try:
                command = self._command_for(said)
            except (BadText, Unreadable) as error:
                self._state.notice = sentence(str(error))
                self._redraw()
                return
            self._submit(command)
        self._chat.clear()
        self._close_chat()

    def _command_for(self, said: str) -> Command:
        check_chat(said)
        names = tuple(self._state.view.evening.states) or self._state.view.names
        named = read_naming(fold(f"{self._verb} {said}"), names, False) if self._verb else None
        return named or Say(said)

    def _close_chat(self) -> None:
        self._chat.disabled = True
        self.screen.set_focus(None)
        self._state.unsettle()  # so that a second Enter does not make a move
        self._redraw()
