"""A table that outlives its games: who is at it, what is played next, and the scores.

- What must last is a signed fact (`facts`), or the blocks of a game. Nothing is withdrawn, so
  seats that meet take the union (`pool`, `archive`, `sync`).
- The scores are one function of those (`standings`), whatever order they came in.
- What matters only for now is in each seat's latest signed note (`notes`).
- From both, every seat works out who is here (`attendance`) and the same next table (`dealing`).
- `seat` ties these together for one person, and `format1` reads the evenings of release 0.2.0.
"""
