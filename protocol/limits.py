"""Every bound on what a peer or a file may make us hold."""

PROTOCOL_VERSION = 3  # of every new table
OLDEST_VERSION = 1  # whose tables are still resumed and audited

MAX_SEATS = 16
MAX_NAME_LENGTH = 24
MAX_CHAT_LENGTH = 280
MAX_CHAT_LINES = 1000  # for each seat in one game

MAX_STEPS = 1_000_000  # three times the longest game that 16 seats with ten dice can play
MAX_BALLOTS = 1000  # in one step: hours of a quorum failing to agree

# The largest honest Entry answers an accusation in round 1000, with 64 bytes for each round.
MAX_ENTRY_BYTES = 72 * 1024
# Holds a block in which every one of 16 Entries is of the largest size.
MAX_MESSAGE_BYTES = 2 * 1024 * 1024
