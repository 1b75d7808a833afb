"""Everything that touches the world: network, storage, bots and front ends."""

__version__ = "0.3.0"
