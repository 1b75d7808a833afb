"""What the founder, its guests and spectators share."""

from p2p.frontend import Guest, Roster
from p2p.net.channel import Channel
from p2p.net.contacts import DIALLED, Contact
from p2p.net.errors import BadTable
from p2p.net.mesh import Mesh
from p2p.net.messages import Playing, Seating
from protocol.errors import Malformed
from protocol.evening.facts import Outset, check_outset
from protocol.games import rules_of


def roster(seating: Seating, you: str) -> Roster:
    table = seating.table
    players = tuple(Guest(entrant.name, entrant.run_by) for entrant in table.entrants)
    return Roster(
        table.game,
        dict(rules_of(table).settings),
        seating.size,
        players,
        you,
        you == players[0].name,
    )


def link_through(mesh: Mesh, channel: Channel, contact: Contact) -> None:
    """Dials the seat behind a door, also by the address that is known to work."""
    mesh.admit(channel.key)
    host, port = channel.address
    mesh.learn(channel.key, contact)
    mesh.learn(DIALLED, Contact(channel.key, (host,), port, contact.link_port))


def checked(playing: Playing) -> Outset:
    try:
        check_outset(playing.outset)
    except Malformed as error:
        raise BadTable(f"the table is not fit to play: {error}") from None
    return playing.outset
