"""Checks the vectors as docs/protocol.md describes them. It must import nothing of Undercup's."""

import hashlib
import json
from itertools import count, islice
from pathlib import Path

import msgpack
import pytest
from cryptography.exceptions import InvalidSignature
from cryptography.hazmat.primitives import hpke
from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PublicKey
from cryptography.hazmat.primitives.asymmetric.x25519 import X25519PrivateKey
from cryptography.hazmat.primitives.hashes import SHA256
from cryptography.hazmat.primitives.kdf.hkdf import HKDF

FOLDER = Path(__file__).with_name("vectors")
MANIFEST = json.loads((FOLDER / "manifest.json").read_text("utf-8"))
CASES = {case["name"]: case for case in MANIFEST["cases"]}
SOUND = [name for name, case in CASES.items() if "failure" not in case and len(case["files"]) == 1]


def L(label, *parts):
    return msgpack.packb([f"undercup/1/{label}", *parts])


def H(label, *parts):
    return hashlib.sha256(L(label, *parts)).digest()


def KDF(secret, label, *parts, size=32):
    return HKDF(SHA256(), size, salt=None, info=L(label, *parts)).derive(secret)


def stream(label, *parts):
    for counter in count():
        yield from H(label, *parts, counter)


def draw(bytes_, n):
    return next(byte for byte in bytes_ if byte < 256 - 256 % n) % n


def unseal(sealed, key, binding):
    commitment, masked = sealed
    assert commitment == H("seal", *binding, key)
    mask = KDF(key, "mask", *binding, size=len(masked)) if masked else b""
    return bytes(a ^ b for a, b in zip(masked, mask, strict=True))


def decrypt(message, key, binding):
    suite = hpke.Suite(hpke.KEM.X25519, hpke.KDF.HKDF_SHA256, hpke.AEAD.CHACHA20_POLY1305)
    receiver = X25519PrivateKey.from_private_bytes(key)
    return suite.decrypt(message, receiver, info=L("private", *binding))


def decode(data):
    value = msgpack.unpackb(data)
    assert msgpack.packb(value) == data
    return value


def frames(data):
    check, at = b"undercup record\n", 16
    assert data[:16] == check
    while at < len(data):
        end = at + 4 + int.from_bytes(data[at : at + 4], "big")
        check = hashlib.sha256(check + data[at:end]).digest()[:8]
        assert data[end : end + 8] == check
        yield decode(data[at + 4 : end])
        at = end + 8


class Record:
    def __init__(self, name):
        data = (FOLDER / CASES[name]["files"][0]).read_bytes()
        version, (table, signatures), *self.items, close = frames(data)
        assert (version, close) == (1, [31])
        self.rules, self.entrants = dict(table[2]), table[3]
        self.id = self.head = H("table", msgpack.packb(table))
        for signer in range(len(self.entrants)):
            self.verify(signer, signatures[signer], "join")
        self.steps = []  # each block's bodies, by signer
        for tag, *fields in self.items:
            if tag == 4:
                self.add_block(*fields)
            elif tag in (7, 8):
                self.verify(fields[0], fields[-1], "chat" if tag == 7 else "will", *fields[:-1])
            elif tag in (2, 30):
                for _, *said, signature in fields if tag == 2 else fields[0] + fields[1]:
                    self.verify(said[3], signature, "statement", *said)
        self.signers = list(range(len(self.entrants)))  # by seat
        seating = stream("seating", self.beacon(0))
        left = list(self.signers)
        self.signers = [left.pop(draw(seating, len(left))) for _ in self.entrants]
        self.opener = draw(seating, len(self.entrants))
        self.fingerprint = " ".join(MANIFEST["words"][byte] for byte in islice(seating, 4))

    def verify(self, signer, signature, label, *parts):
        key = Ed25519PublicKey.from_public_bytes(self.entrants[signer][2])
        key.verify(signature, L(label, self.id, *parts))

    def add_block(self, step, parent, entries, certificates, commits):
        assert (step, parent) == (len(self.steps), self.head)
        hashes = [[signer, H("entry", body)] for signer, body, _ in entries]
        self.head = H("block", self.id, parent, hashes)

        def said(kind, signer, signature, ballot, subject, cites=-1):
            fields = (kind, step, parent, signer, ballot, subject, cites)
            self.verify(signer, signature, "statement", *fields)

        for signer, body, signature in entries:
            said(0, signer, signature, 0, H("entry", body))
        for ballot, cites, votes in certificates:
            for signed in votes:
                said(2, *signed, ballot, self.head, cites)
        for signed in commits:
            said(1, *signed, certificates[0][0] if certificates else 0, self.head)
        self.steps.append({signer: decode(body) for signer, body, _ in entries})

    def moves(self, step):
        """By seat, those that are not empty."""
        bodies = self.steps[step].items()
        return {self.signers.index(signer): decode(move) for signer, (move, _) in bodies if move}

    def beacon(self, step):
        seals = self.moves(step)
        shares = sorted([seat, key] for seat, (key,) in self.moves(step + 1).items())
        for seat, key in shares:
            unseal(seals[seat][1], key, (self.id, "share", seat, step))
        return H("beacon", self.id, step, shares)

    def dice(self, seat, step, roll_secret, amount):
        binding = (self.id, "roll", seat, step)
        unseal(self.moves(step)[seat][0], roll_secret, binding)
        bytes_ = stream("dice", *binding, roll_secret, self.beacon(step))
        return sorted(draw(bytes_, 6) + 1 for _ in range(amount))


@pytest.mark.parametrize("name", SOUND)
def test_framing_table_blocks_signatures_and_seating(name):
    record, expected = Record(name), CASES[name]["expect"]
    assert (record.id.hex(), record.head.hex()) == (expected["table"], expected["head"])
    assert [record.entrants[signer][0] for signer in record.signers] == expected["seats"]
    assert record.fingerprint == expected["fingerprint"]


@pytest.mark.parametrize(
    "name", ["bad-check", "padded-integer", "unsigned-table", "missing-block", "forged-entry"]
)
def test_these_checks_can_fail(name):
    with pytest.raises((AssertionError, InvalidSignature)):
        Record(name)


def play_round(record, step, counts, turn):
    """A round of Liar's Dice that nobody leaves, from its `roll-seal`. Also gives the next step."""

    def left_of(seat, seats):
        return min(seats, key=lambda other: (other - seat - 1) % len(counts))

    roll, step = step, step + 2
    while True:
        moves = record.moves(step)
        if callers := [seat for seat, move in moves.items() if move == [3]]:
            caller, kind, step = left_of(turn, callers), 2, step + 1
            break
        (key,) = record.moves(step + 1)[turn]
        kind, *bid = unseal(moves[turn][1], key, (record.id, "move", turn, step))
        caller, step = turn, step + 2
        if kind != 1:
            break
        bidder, (amount, face) = turn, bid
        turn = left_of(turn, [seat for seat, held in enumerate(counts) if held])
    keys = record.moves(step)
    dice = [record.dice(s, roll, keys[s][0], held) if held else [] for s, held in enumerate(counts)]
    found = sum(str(die) in (str(face), record.rules["wild"]) for hand in dice for die in hand)
    is_right = found < amount if kind == 2 else found == amount
    showdown = {"caller": caller, "bidder": bidder, "amount": amount, "face": face, "dice": dice}
    return showdown | {"count": found, "loser": bidder if is_right else caller}, step + 1


@pytest.mark.parametrize("name", ["smallest", "liars-dice"])
def test_a_whole_game_of_liars_dice(name):
    record, expected = Record(name), CASES[name]["expect"]
    counts, opener, step = [int(record.rules["dice"])] * len(record.entrants), record.opener, 2
    for call in expected["calls"]:
        showdown, step = play_round(record, step, counts, opener)
        assert showdown.items() <= call.items()
        counts[showdown["loser"]] -= 1
        (opener,) = {showdown["caller"], showdown["bidder"]} - {showdown["loser"]}
    assert step == len(record.steps)
    assert [seat for seat, held in enumerate(counts) if held] == expected["winners"]


def test_a_will_and_the_first_cups_of_underground_movement():
    record = Record("underground")
    secrets = {item[1]: item[2] for item in record.items if item[0] == 9}
    ((_, signer, step, pieces, _),) = [item for item in record.items if item[0] == 8]
    assert signer not in secrets
    secret = 0
    for holder, message in pieces:
        piece = decrypt(
            message, KDF(secrets[holder], "will-key"), (record.id, "will", signer, step)
        )
        secret ^= int.from_bytes(piece)
    secrets[signer] = secret.to_bytes(32)
    for signer, entrant in enumerate(record.entrants):
        assert entrant[5] == H("game-secret", entrant[2], secrets[signer])

    def key(seat, purpose, step):
        return KDF(secrets[record.signers[seat]], "key", record.id, purpose, seat, step)

    counts = []
    for seat, (count_seal, faces_seal, _) in sorted(record.moves(4).items()):
        (message,) = record.moves(5)[seat]
        keys = decrypt(message, key((seat + 1) % 3, "cup-key", 4), (record.id, "cup", seat, 4))
        counts += unseal(count_seal, keys[:32], (record.id, "count", seat, 4))
        faces = unseal(faces_seal, keys[32:], (record.id, "faces", seat, 4))
        held = record.dice(seat, 2, key(seat, "roll", 2), 5)
        assert sum(faces) == counts[-1]
        assert all(passed <= held.count(face) for face, passed in enumerate(faces, 1))
    assert counts == [0, 1, 1]
