"""The rules and the protocol: pure code, with no socket, file or clock."""
