"""What the memos of an evening come to: its breaks, its chat, and who has a stand-in."""

from protocol.evening import messages
from protocol.evening.breaks import Breaks, Rest
from protocol.evening.log import EveningLog
from protocol.evening.news import News
from protocol.evening.people import Place

_RECENT_STEPS = 2  # of the log, within which a memo is news


class MemoReader:
    def __init__(self, log: EveningLog, news: News) -> None:
        self.breaks = Breaks()
        self.has_stand_in = False  # as our own last memo told it
        self._log = log
        self._evening = log.evening
        self._news = news

    @property
    def rest(self) -> Rest | None:
        """The break that the table is on."""
        return next(iter(self.breaks.running(len(self._evening.tables))), None)

    def read(self, aloud: bool, now: float) -> None:
        log, step = self._log, self._evening.position.step
        while log.memos:
            person, memo, content = log.memos.pop(0)
            match content:
                case messages.AskBreak():
                    if not self.rest:
                        log.replica.turn_starts.clear()  # they were of an earlier one
                    end = messages.EndBreak(memo.signer, memo.number, memo.step)
                    self.breaks.ask(person, content, end, now)
                case messages.EndBreak():
                    self.breaks.vote(person.name, content)
                case messages.StandIn() if person is log.me:
                    self.has_stand_in = content.playing
            # One who comes late is given the whole evening's memos, and shown the recent ones.
            if aloud and memo.step + _RECENT_STEPS >= step and person.place is not Place.BARRED:
                self._news.memo(person, content, person is log.me)

    def end_breaks(self, now: float) -> None:
        evening, log, games = self._evening, self._log, len(self._evening.tables)
        if self.rest:
            self.breaks.adopt(log.break_starts(now), games)
        for rest in self.breaks.take_ended(evening.people, games, now):
            log.replica.turn_starts.clear()
            # So that it stays over for us after a restart, whoever has come or gone since.
            if log.me and log.me.name not in self.breaks.voters(rest) and log.write(rest.end):
                self.breaks.vote(log.me.name, rest.end)
