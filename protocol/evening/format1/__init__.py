"""Reads the evenings of release 0.2.0, which kept a log of blocks. Nothing here runs live.

Their scores depend on the order of that log, so auditing one takes its whole state machine.
"""
