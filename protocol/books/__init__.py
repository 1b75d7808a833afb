"""The books: the same people over many evenings, and who owes whom.

- Each evening is scored by its own `Standings`, and reduced to a `summary`.
- Cards and vouches say which seats are one person (`people`).
- A payee's word that they were paid is a `receipt`, which belongs to no evening.
- The `ledger` sums all of that.
- People who meet again pool it (`reunion`), one `past_evening` at a time.
"""
