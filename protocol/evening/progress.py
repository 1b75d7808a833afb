"""Keeps a seat's games in step with the evening's log, and tells their results."""

from protocol.engine.secrets import SecretRecovery
from protocol.evening.follower import GameFollower
from protocol.evening.ledger import GameResult
from protocol.evening.news import News
from protocol.evening.state import Evening, Phase
from protocol.events import End, Start
from protocol.log.messages import FaultProof


class Progress:
    def __init__(
        self, evening: Evening, games: GameFollower, news: News, watch_from: int | None, now: float
    ) -> None:
        """Make it once the log is restored. It opens the latest game, if we played in it."""
        self.has_news = False  # a game has ended, for the caller to act on
        self._evening = evening
        self._games = games
        self._news = news
        self._watch_from = watch_from
        # As last told, of the games that lack a secret.
        self._results = {index: evening.results.games[index] for index in evening.results.open}
        evening.results.changed.clear()
        games.note_new_tables()
        latest = len(evening.tables) - 1
        if games.keys(latest) and not self._was_abandoned(latest):
            games.open(latest, True, now)

    def _was_abandoned(self, index: int) -> bool:
        results = self._evening.results.games
        return index < len(results) and results[index].reason == "abandoned"

    def follow(self, may_watch: bool, aloud: bool, now: float) -> None:
        """Ends what the log has closed, and opens what it has dealt."""
        evening, games = self._evening, self._games
        games.note_new_tables()
        self._take_results(aloud, now)
        if (
            self._games.node
            and games.index < len(evening.results.games)
            and not self._games.node.end
        ):
            if self._was_abandoned(games.index):
                self._games.node.abandon()
            else:
                self._games.node.finish((), now)
        self.take_events()
        latest, is_on = len(evening.tables) - 1, evening.phase in (Phase.PLAYING, Phase.SCORING)
        if is_on and games.index != latest:
            is_forced = self._watch_from is not None and latest >= self._watch_from
            is_wanted = may_watch and evening.phase is Phase.PLAYING
            is_shown = bool(games.keys(latest)) or is_forced or is_wanted
            if is_shown or evening.phase is Phase.SCORING:
                games.open(latest, is_shown, now)
                self.take_events()
        elif self._games.node and self._games.node.done and not is_on:
            games.close()

    def _take_results(self, aloud: bool, now: float) -> None:
        results = self._evening.results
        while results.changed:
            index = next(iter(results.changed))
            proofs, result = results.changed.pop(index), results.games[index]
            if not self._was_abandoned(index):
                self._games.add_proofs(index, proofs, now)
                self.take_events()
            self._games.output.results[index] = result
            old = self._results.pop(index, None)
            if aloud:
                self._news.result(index, old, result)
            if index in results.open:
                self._results[index] = result

    def take_events(self, every_row: bool = False) -> None:
        for event in self._games.take(every_row):
            if self._games.is_shown:
                self._news.events.append(event)
                if isinstance(event, Start):
                    self._news.seats, self._news.match_goes_on = event.seats, False
            if isinstance(event, End):
                self.has_news = True
                if event.reason != "abandoned":
                    self._on_end()

    def _on_end(self) -> None:
        """The scores are told at once, as our own copy gives them: the log may take a while."""
        node, index, results = self._games.node, self._games.index, self._evening.results
        assert node
        proofs = node.ending.evidence
        self._games.proofs[index] = proofs
        secrets = SecretRecovery(node.game)
        for proof in proofs:
            secrets.add(proof)
        proven = (each.signer for each in proofs if isinstance(each, FaultProof))
        ledger = results.ledger
        if index == len(results.games):
            result = GameResult.of(node.game, secrets.conclude(), proven, self._evening.match)
            ledger, self._games.output.results[index] = ledger.with_also(result), result
        if self._games.is_shown:
            self._news.scores(ledger.scores(), again=True)
