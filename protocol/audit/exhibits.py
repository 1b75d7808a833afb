"""Finds, in a record that has been judged, the signed words that a fault rests on."""

from collections.abc import Iterable, Iterator
from contextlib import suppress
from itertools import chain

from protocol.audit.merge import Copy
from protocol.engine.secrets import step_of_will
from protocol.errors import Malformed
from protocol.events import Fault
from protocol.log.chain import entry_statement
from protocol.log.evidence import is_valid_notice
from protocol.log.messages import Block, Entry, FaultProof, Statement, Will, read_body

Exhibit = Statement | Will


def entry_of(block: Block, signer: int) -> Entry | None:
    return next((entry for entry in block.entries if entry.signer == signer), None)


def _proofs_in_blocks(copy: Copy) -> Iterator[FaultProof]:
    """Those that Entries carried, and those that a quoted call makes."""
    for block in copy.exhibits.values():
        for entry in block.entries:
            for proof in _proofs_offered(entry):
                if is_valid_notice(copy.game.position.keyring, proof):
                    yield proof
    yield from copy.game.misquoted


def _proofs_offered(entry: Entry) -> Iterator[FaultProof]:
    with suppress(Malformed):
        body = read_body(entry.body)
        yield from (notice for notice in body.notices if isinstance(notice, FaultProof))


def exhibits_for(
    fault: Fault, copy: Copy, proofs: Iterable[FaultProof], wills: Iterable[Will]
) -> tuple[Exhibit, ...]:
    """Empty for `false-key`, which rests on the table itself. The seat is as `copy` numbers it."""
    signer = copy.game.signers[fault.seat]
    if fault.kind == "double-sign":
        for proof in chain(_proofs_in_blocks(copy), proofs):
            is_there = proof.first.step == fault.step or not copy.game.is_placed(proof.first)
            if proof.signer == signer and is_there:
                return proof.first, proof.second
    elif fault.kind == "false-will":
        own = (will for will in wills if will.signer == signer)
        return tuple(will for will in own if step_of_will(copy.game, will) == fault.step)
    elif fault.kind != "false-key":
        block = copy.exhibits.get(fault.step)
        if block and (entry := entry_of(block, signer)):
            return (entry_statement(block.step, block.parent, entry),)
    return ()
