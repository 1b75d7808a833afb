"""Where a seat can be reached, as seats tell each other and as it is saved."""

from typing import Annotated

import msgspec

from p2p.net.addresses import MAX_HOSTS, Address, is_unicast
from protocol.encoding import Bytes32, Decoder, Wire
from protocol.errors import Malformed
from protocol.provenance import MAX_PRESENT

Port = Annotated[int, msgspec.Meta(ge=1, le=65535)]

# A claim's source is the link key of the seat that made it, or one of these.
DIALLED = b"dialled"  # the address at which we proved the code, perhaps a forwarded port
ADVERTISED = b"advertised"


class Contact(Wire, frozen=True):
    key: Bytes32
    hosts: Annotated[tuple[str, ...], msgspec.Meta(max_length=MAX_HOSTS)]
    door_port: Port
    link_port: Port

    def __post_init__(self) -> None:
        # ZeroMQ would take anything else for a name to look up, or for its own syntax.
        if not all(map(is_unicast, self.hosts)):
            raise ValueError("a host is not an IPv4 address")

    @property
    def doors(self) -> list[Address]:
        return [Address(host, self.door_port) for host in self.hosts]

    @property
    def links(self) -> list[Address]:
        return [Address(host, self.link_port) for host in self.hosts]


Contacts = Annotated[tuple[Contact, ...], msgspec.Meta(max_length=MAX_PRESENT)]


class AddressBook(Wire, frozen=True):
    own: Contact | None = None
    claims: tuple[tuple[bytes, Contact], ...] = ()  # each with its source


_decode_book: Decoder[AddressBook] = Decoder(AddressBook)


def read_address_book(saved: bytes) -> AddressBook:
    """A damaged book is an empty one: mDNS and the other seats can fill it again."""
    try:
        return _decode_book(saved)
    except Malformed:
        return AddressBook()
