"""A SOCKS5 relay on loopback that holds every byte back for the given seconds, in each direction.

It prints its port.
"""

import asyncio
import json
import sys
from contextlib import suppress

DELAY = float(sys.argv[1])


async def carry(reader, writer):
    loop = asyncio.get_running_loop()
    with suppress(OSError):
        while data := await reader.read(65536):
            loop.call_later(DELAY, writer.write, data)
    loop.call_later(DELAY, writer.close)


async def serve(reader, writer):
    with suppress(OSError, asyncio.IncompleteReadError):
        await reader.readexactly(3)  # the greeting, which offers no authentication
        writer.write(b"\x05\x00")
        request = await reader.readexactly(10)  # for an IPv4 address, of which the port is used
        far = await asyncio.open_connection("127.0.0.1", int.from_bytes(request[8:]))
        writer.write(b"\x05\x00" + request[2:])
        await asyncio.gather(carry(reader, far[1]), carry(far[0], writer))
        return
    writer.close()


async def main():
    server = await asyncio.start_server(serve, "127.0.0.1", 0)
    print(json.dumps({"port": server.sockets[0].getsockname()[1]}), flush=True)
    await server.serve_forever()


if __name__ == "__main__":
    asyncio.run(main())
