"""`python -m p2p` is the `undercup` command."""

from p2p.cli import main

main()
