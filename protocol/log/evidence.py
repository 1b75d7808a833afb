"""Fault proofs, and the notices that an Entry carries."""

from collections.abc import Iterable, Iterator

from protocol.log.messages import FaultProof, Kind, Notice, Statement
from protocol.log.signing import Keyring


def _breaks_lock(commit: Statement, vote: Statement) -> bool:
    return (
        commit.kind == Kind.COMMIT
        and vote.kind == Kind.VOTE
        and vote.cites < commit.ballot < vote.ballot
    )


def contradict(first: Statement, second: Statement) -> bool:
    """Compares content alone: one sentence with two signatures is no fault."""
    if first.signer != second.signer or first.parent != second.parent:
        return False
    if first.kind != second.kind:
        return _breaks_lock(first, second) or _breaks_lock(second, first)
    return first.ballot == second.ballot and (
        first.subject != second.subject or first.cites != second.cites
    )


def contradictions(ones: Iterable[Statement], others: Iterable[Statement]) -> Iterator[FaultProof]:
    """Proofs made of one statement from each side. Their signatures are not checked here."""
    by_signer: dict[int, list[Statement]] = {}
    for statement in ones:
        by_signer.setdefault(statement.signer, []).append(statement)
    for second in others:
        for first in by_signer.get(second.signer, ()):
            if contradict(first, second):
                yield FaultProof(first, second)


def is_valid_notice(keyring: Keyring, notice: Notice) -> bool:
    if isinstance(notice, Statement):
        return notice.kind == Kind.RESIGNATION and keyring.is_authentic(notice)
    return (
        contradict(notice.first, notice.second)
        and keyring.is_authentic(notice.first)
        and keyring.is_authentic(notice.second)
    )


def describe(proof: FaultProof) -> str:
    """Reads on from the signer's name."""
    first, second = proof.first, proof.second
    if first.kind != second.kind:
        return f"voted against its own earlier Commit in step {first.step}"
    if first.kind == Kind.ENTRY:
        return f"signed two different Entries for step {first.step}"
    what = "Votes" if first.kind == Kind.VOTE else "Commits"
    return f"signed two different {what} in ballot {first.ballot} of step {first.step}"
