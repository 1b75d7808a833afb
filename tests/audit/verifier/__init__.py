"""A second verifier of games and evenings. It follows docs/, and uses none of our code.

It checks signatures, quorums, play, facts and scores. It leaves out the limits, the rules for valid
names and keys, and evenings that began in release 0.2.0 or before.
"""
