"""Everything that touches the world: network, storage, bots and front ends."""
