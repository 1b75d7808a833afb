"""What a game's give-ups come to: whether it is void, and who forfeits."""

from collections import defaultdict
from collections.abc import Sequence

from protocol.evening.claims import is_most
from protocol.evening.facts import GaveUp
from protocol.evening.pool import DealtGame, Pool
from protocol.evening.results import TO_THE_END


class GiveUps:
    def __init__(self, pool: Pool, game: DealtGame, signed_until: Sequence[int]) -> None:
        """A vote lapses once its signer plays on. Otherwise a cheat could make a majority of it
        long after, when it had seen that it was losing."""
        self._game = game
        self._reached = max(signed_until, default=-1)
        entries = list(zip(game.keys.values(), signed_until, strict=False))
        self._votes = [
            vote
            for vote in pool.give_ups.get(game.id, ())
            if vote.signer in game.people
            and vote.signer not in pool.flooders
            and not any(game.voices[key] == vote.signer and at > vote.step for key, at in entries)
        ]

    @property
    def named(self) -> set[bytes]:
        """Whom most of the deal's people named at one step."""
        naming: defaultdict[tuple[int, bytes], list[GaveUp]] = defaultdict(list)
        for vote in self._votes:
            for missing in set(vote.missing).intersection(self._game.keys.values()):
                naming[vote.step, missing].append(vote)
        named = [at for at, votes in naming.items() if self._are_most(votes)]
        # Whoever gave up at an earlier step may have waited after all.
        return {missing for step, missing in named if step == max(named)[0]}

    @property
    def overrule_its_end(self) -> bool:
        """Whether most of the people gave it up at one step, even each alone, and others ended it.

        One person with bots is a game's quorum. Seats that were cut off at one moment may be a
        block apart.
        """
        signers: defaultdict[int, set[bytes]] = defaultdict(set)
        for vote in self._votes if self._reached == TO_THE_END else ():
            for step in (vote.step, vote.step + 1):
                signers[step].add(vote.signer)
        return any(self._speak_for_the_table(each, is_passed=True) for each in signers.values())

    def _are_most(self, votes: list[GaveUp]) -> bool:
        """If the network died for everyone, each has named the others, and none was left."""
        for one in votes:
            beside = {
                other.signer
                for other in votes
                if other.signer not in one.missing and one.signer not in other.missing
            }
            if self._speak_for_the_table(beside, is_passed=self._reached > one.step):
                return True
        return False

    def _speak_for_the_table(self, signers: set[bytes], is_passed: bool) -> bool:
        """Those who only watched cannot undo a game that has gone past their step."""
        game = self._game
        has_a_player = any(game.voices[key] in signers for key in game.keys.values())
        return is_most(signers, game.people) and (has_a_player or not is_passed)
