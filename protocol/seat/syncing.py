"""Which Entries may be sent before they are on the disk.

A forced Entry, which has one possible move, would be signed alike after a power cut, unless a
notice had come meanwhile. So a seat that resumes puts no notice in one that it may have signed.
"""

from protocol.journal import Batch


class Syncing:
    def __init__(self) -> None:
        self._reach = -1  # the last step whose forced Entry may go out unsynced
        self._doubt = -1  # and the last in which an earlier process may have sent one so

    def note(self, batch: Batch, step: int) -> None:
        if batch.must_sync and (batch.keep or batch.scratch):
            self._reach = step + 1

    def resume(self, step: int) -> None:
        self._doubt = step + 1

    def may_forget(self, step: int) -> bool:
        return step <= self._reach

    def may_have_signed(self, step: int) -> bool:
        return step <= self._doubt
