"""The public Python API: `audit` judges a game from its record, and returns an `Audit`."""

from protocol.audit.verdict import Audit, audit

__all__ = ["Audit", "audit"]
