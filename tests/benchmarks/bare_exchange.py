"""The yardstick for a bid: one process of a mesh that does nothing but signed exchanges.

It prints its keys and port, reads everyone's, and then for each further line of input takes part
in four all-to-all exchanges, and prints a line.
"""

import asyncio
import json
import sys
from collections import Counter

import zmq
import zmq.asyncio
from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PrivateKey, Ed25519PublicKey

EXCHANGES = 4


async def main():
    context, signing = zmq.asyncio.Context(), Ed25519PrivateKey.generate()
    public, secret = zmq.curve_keypair()
    router = context.socket(zmq.ROUTER)
    router.curve_secretkey, router.curve_server = secret, True
    port = router.bind_to_random_port("tcp://127.0.0.1")
    own = [port, public.decode(), signing.public_key().public_bytes_raw().hex()]
    print(json.dumps(own), flush=True)
    everyone = json.loads(sys.stdin.readline())
    keys = [Ed25519PublicKey.from_public_bytes(bytes.fromhex(each[2])) for each in everyone]
    dealers = []
    for their_port, their_key, _ in (each for each in everyone if each != own):
        dealer = context.socket(zmq.DEALER)
        dealer.curve_publickey, dealer.curve_secretkey = public, secret
        dealer.curve_serverkey = their_key.encode()
        dealer.connect(f"tcp://127.0.0.1:{their_port}")
        dealers.append(dealer)
    arrived, number, me = Counter(), 0, everyone.index(own)
    while sys.stdin.readline():
        for _ in range(EXCHANGES):
            number += 1
            message = bytes([me]) + number.to_bytes(4, "big") + bytes(100)
            signed = signing.sign(message) + message
            for dealer in dealers:
                await dealer.send(signed)
            while arrived[number] < len(dealers):
                _, theirs = await router.recv_multipart()
                keys[theirs[64]].verify(theirs[:64], theirs[64:])
                arrived[int.from_bytes(theirs[65:69], "big")] += 1
        print(json.dumps({"event": "done"}), flush=True)


if __name__ == "__main__":
    asyncio.run(main())
