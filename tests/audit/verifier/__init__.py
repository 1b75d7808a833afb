"""A second verifier of one record. It follows docs/protocol.md, and uses none of our code.

It checks signatures, quorums and play. It leaves out the limits, and the rules for names and keys.
"""
