"""When rows are saved, and which Entries may be sent before they are on the disk.

A forced Entry, which has one possible move, would be signed alike after a power cut, unless a
notice had come meanwhile. So a seat that resumes puts no notice in one that it may have signed.
"""

from protocol.journal import Batch
from protocol.log.replica import Replica


class Syncing:
    def __init__(self) -> None:
        self.is_save_due = False  # though nothing calls for a sync
        self._reach = -1  # the last step whose forced Entry may go out unsynced
        self._doubt = -1  # and the last in which an earlier process may have sent one so

    def take(self, replica: Replica, every_row: bool, is_over: bool) -> Batch:
        """Each save has a cost, so rows that need no sync wait for a beat, or for news to show."""
        must_sync = replica.has_said or is_over
        if not (every_row or must_sync or self.is_save_due):
            return Batch(send=replica.relay.packets())
        rows, self.is_save_due = replica.take(), False
        batch = Batch(**vars(rows), send=replica.relay.packets(), must_sync=must_sync)
        if must_sync and (batch.keep or batch.scratch):
            self._reach = replica.position.step + 1
        return batch

    def resume(self, step: int) -> None:
        self._doubt = step + 1

    def may_forget(self, step: int) -> bool:
        return step <= self._reach

    def may_have_signed(self, step: int) -> bool:
        return step <= self._doubt
