"""The network: finding a table, proving its code, and the links between its seats.

A seat is a `station.Station`: a `door.Door`, where callers prove the code; a `mesh.Mesh`, which
carries the game; and an mDNS advert. `founder`, `joiner` and `station.resume` each make one.
"""
