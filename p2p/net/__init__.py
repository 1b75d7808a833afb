"""The network: finding a table, proving its code, and the links between its seats.

A seat is an `Endpoint`: a `JoinListener` at its door, where callers prove the code; a `Mesh`, which
carries the game; and an mDNS advert. `founder`, `joiner` and `endpoint.resume` each make one.
"""
