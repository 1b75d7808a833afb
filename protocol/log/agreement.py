"""How the members agree on one step's block: the ballots, in the manner of Paxos.

Ballot 0 needs everyone and takes two broadcasts. Later ballots need a quorum, and go at a pace
that lets a leader's contradictions reach everyone before anyone commits.
"""

from collections.abc import Callable, Iterable
from typing import NamedTuple

from msgspec.structs import replace

from protocol.errors import Malformed
from protocol.limits import MAX_BALLOTS
from protocol.log.chain import Position, block_hash, entry_statement, signatures_of, statements_in
from protocol.log.evidence import contradictions
from protocol.log.messages import (
    NO_BALLOT,
    Block,
    Certificate,
    Certified,
    Entry,
    FaultProof,
    Kind,
    Posted,
    Proposal,
    Statement,
    StepItem,
)
from protocol.log.signing import Pen


class Held(NamedTuple):
    """A certified block."""

    block: Block
    hash: bytes
    since: float


class Clock(NamedTuple):
    now: float
    started: float  # when this ballot's clocks last started from zero
    gap: float  # G: the time within which a message is taken to reach everyone


class Agreement:
    def __init__(self, position: Position) -> None:
        self.position = position
        self.ballot = 0
        self.entries: dict[int, Entry] = {}
        self.certified: dict[int, Held] = {}
        self.final: Block | None = None
        self.proofs: list[FaultProof] = []  # found here, for the caller to take
        # The first statement in each place is kept. A second one yields a proof and is dropped,
        # so that a cheat cannot make this grow.
        self._said: dict[tuple[Kind, int], dict[int, Statement]] = {}
        self._proposals: dict[int, Proposal] = {}

    def accept(self, item: StepItem, now: float, trusted: bool = False) -> bool:
        """Takes in a message for this step. Returns whether it is new, and so worth keeping."""
        match item:
            case Posted():
                is_new = self._accept_entry(item, now, trusted)
            case Statement():
                is_new = item.kind != Kind.ENTRY and self._accept_statement(item, trusted)
            case Proposal():
                is_new = self._accept_proposal(item)
            case Certified():
                is_new = self._accept_certified(item.block, now)
        if is_new:
            self._conclude(item, now)
        return is_new

    def compare(self, statements: Iterable[Statement]) -> None:
        """Looks for contradictions between authentic `statements` and what is held."""
        self.proofs += contradictions(self.statements(), statements)

    def statements(self) -> list[Statement]:
        return [statement for said in self._said.values() for statement in said.values()]

    def _accept_entry(self, posted: Posted, now: float, trusted: bool) -> bool:
        entry = posted.entry
        if not self._accept_statement(entry_statement(posted.step, posted.parent, entry), trusted):
            return False
        self.entries[entry.signer] = entry
        if len(self.entries) == len(self.position.members.everyone):
            self._certify(self._every_entry(), now)
        return True

    def _accept_statement(self, statement: Statement, trusted: bool) -> bool:
        position = self.position
        if (
            (statement.step, statement.parent) != (position.step, position.parent)
            or statement.signer not in position.members.everyone
            or statement.ballot > self.ballot
        ):
            return False
        said = self._said.setdefault((statement.kind, statement.ballot), {})
        earlier = said.get(statement.signer)
        if earlier == statement or not (trusted or position.keyring.is_authentic(statement)):
            return False
        if earlier or self.ballot:
            self.compare([statement])
        if earlier:
            return False
        said[statement.signer] = statement
        return True

    def _accept_proposal(self, proposal: Proposal) -> bool:
        vote, block = proposal.vote, proposal.block
        if (
            vote.kind != Kind.VOTE
            or vote.signer != self._leader(vote.ballot)
            or block.commits
            or vote.subject != block_hash(self.position.table, block)
        ):
            return False
        # First of all, so that a leader's second Vote becomes a proof against it.
        self._accept_statement(vote, trusted=False)
        if self._by(Kind.VOTE, vote.ballot).get(vote.signer) != vote:
            return False
        if vote.ballot in self._proposals or not self._is_certified(block, vote.cites):
            return False
        self._proposals[vote.ballot] = proposal
        return True

    def _accept_certified(self, block: Block, now: float) -> bool:
        if (
            not 0 < block.ballot <= self.ballot
            or block.commits
            or not self._is_certified(block, block.ballot)
            or block.ballot in self.certified
        ):
            return False
        self._certify(block, now)
        return True

    def _is_certified(self, block: Block, ballot: int) -> bool:
        try:
            self.position.check_certified(block, ballot)
        except Malformed:
            return False
        self.compare(statements_in(self.position.table, block))
        return True

    def _certify(self, block: Block, now: float) -> None:
        held = Held(block, block_hash(self.position.table, block), now)
        self.certified.setdefault(block.ballot, held)

    def _conclude(self, item: StepItem, now: float) -> None:
        """Draws what follows from one more message: a certificate, a final block or a ballot."""
        match item:
            case Posted():
                ballot = 0
            case Statement():
                ballot = item.ballot
            case Proposal():
                ballot = item.vote.ballot
            case Certified():
                ballot = item.block.ballot
        if ballot in self._proposals and ballot not in self.certified:
            self._count_votes(self._proposals[ballot], now)
        if ballot in self.certified:
            self._count_commits(ballot)
        timeouts = self._by(Kind.TIMEOUT, self.ballot)
        if timeouts and self._opens_ballot(timeouts) and self.ballot < MAX_BALLOTS:
            self.ballot += 1

    def _opens_ballot(self, timed_out: Iterable[int]) -> bool:
        return self.position.members.is_quorum(timed_out)

    def _count_votes(self, proposal: Proposal, now: float) -> None:
        lead = proposal.vote
        votes = [
            vote
            for vote in self._by(Kind.VOTE, lead.ballot).values()
            if (vote.subject, vote.cites) == (lead.subject, lead.cites)
        ]
        if self.position.members.is_quorum(vote.signer for vote in votes):
            certificate = Certificate(lead.ballot, lead.cites, signatures_of(votes))
            chain = (certificate, *proposal.block.certificates)
            self._certify(replace(proposal.block, certificates=chain), now)

    def _count_commits(self, ballot: int) -> None:
        held, members = self.certified[ballot], self.position.members
        commits = [c for c in self._by(Kind.COMMIT, ballot).values() if c.subject == held.hash]
        if len(commits) == len(members.everyone) or (
            ballot and members.is_quorum(commit.signer for commit in commits)
        ):
            self.final = replace(held.block, commits=signatures_of(commits))

    def next_message(
        self,
        pen: Pen,
        clock: Clock,
        is_proven: Callable[[int], bool],
        is_late: Callable[[int], bool] | None,
    ) -> Statement | Proposal | None:
        """What this seat should sign now, beyond its Entry.

        `is_late` says whether a missing Entry is no longer worth waiting for. Without it no
        Timeout is considered, which spares the common path that work.
        """
        ballot, me = self.ballot, pen.signer
        if not (ballot or is_late or self.certified):
            return None
        # Whatever a proven cheat leads may have been led differently for somebody else.
        can_follow = not (ballot and is_proven(self._leader(ballot)))
        held = self.certified.get(ballot)
        owes_commit = can_follow and me not in self._by(Kind.COMMIT, ballot)
        if held and owes_commit and self._may_commit(held, clock):
            return self.position.statement(pen, Kind.COMMIT, ballot, held.hash)
        has_waited = clock.now >= clock.started + clock.gap
        if ballot and has_waited and me not in self._by(Kind.VOTE, ballot):
            if me == self._leader(ballot):
                return self._propose(pen)
            proposal = self._proposals.get(ballot)
            if proposal and can_follow and self._deserves_vote(proposal, me):
                lead = proposal.vote
                return self.position.statement(pen, Kind.VOTE, ballot, lead.subject, lead.cites)
        if is_late and me not in self._by(Kind.TIMEOUT, ballot) and self._is_stuck(clock, is_late):
            return self.position.statement(pen, Kind.TIMEOUT, ballot)
        return None

    def _may_commit(self, held: Held, clock: Clock) -> bool:
        return not self.ballot or self._has_aged(held, clock)

    def _has_aged(self, held: Held, clock: Clock) -> bool:
        return clock.now >= max(held.since, clock.started) + clock.gap

    def _propose(self, pen: Pen) -> Proposal:
        cites = max((each for each in self.certified if each < self.ballot), default=NO_BALLOT)
        block = self._every_entry() if cites == NO_BALLOT else self.certified[cites].block
        subject = block_hash(self.position.table, block)
        return Proposal(self.position.statement(pen, Kind.VOTE, self.ballot, subject, cites), block)

    def _deserves_vote(self, proposal: Proposal, me: int) -> bool:
        cites = proposal.vote.cites
        return self._respects_lock(cites, me) and (
            cites != NO_BALLOT or self._leaves_nobody_out(proposal.block)
        )

    def _respects_lock(self, cites: int, me: int) -> bool:
        """A block that we committed to may be final somewhere: only a later one can replace it."""
        return not any(me in self._by(Kind.COMMIT, b) for b in range(cites + 1, self.ballot))

    def _leaves_nobody_out(self, block: Block) -> bool:
        return self.entries.keys() <= {entry.signer for entry in block.entries}

    def _is_stuck(self, clock: Clock, is_late: Callable[[int], bool]) -> bool:
        if self.ballot:
            return clock.now >= clock.started + clock.gap * (4 + self.ballot / 4)
        if 0 in self.certified:
            return self._has_aged(self.certified[0], clock)
        return all(map(is_late, self.position.members.everyone - self.entries.keys()))

    def _every_entry(self) -> Block:
        entries = tuple(self.entries[signer] for signer in sorted(self.entries))
        return Block(self.position.step, self.position.parent, entries, (), ())

    def _by(self, kind: Kind, ballot: int) -> dict[int, Statement]:
        return self._said.get((kind, ballot), {})

    def _leader(self, ballot: int) -> int:
        return self.position.members.leader(self.position.step, ballot)
