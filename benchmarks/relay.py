"""Shared wifi on loopback: a TCP relay that delays, limits the rate, and counts."""

import asyncio
import math
import threading
import time
from contextlib import contextmanager, suppress
from dataclasses import dataclass

PACKET = 1400  # bytes

WIFI = {"round_trip": 0.08, "bits_per_second": 2e6}


@dataclass
class Direction:
    """One way of the link, which all connections share. Its queue has no end, as routers' seem."""

    delay: float = 0.0
    bits_per_second: float = math.inf
    carried: int = 0
    free_at: float = 0.0

    def arrival(self, size):
        self.carried += size
        self.free_at = max(self.free_at, time.monotonic()) + 8 * size / self.bits_per_second
        return self.free_at + self.delay

    async def carry(self, reader, writer):
        packets = asyncio.Queue()

        async def take():
            with suppress(OSError):
                while data := await reader.read(PACKET if self.delay else 1 << 20):
                    packets.put_nowait((self.arrival(len(data)), data))
            packets.put_nowait(None)

        async def deliver():
            while (packet := await packets.get()) and not writer.is_closing():
                await asyncio.sleep(packet[0] - time.monotonic())
                writer.write(packet[1])
            writer.close()

        await asyncio.gather(take(), deliver())


class Link:
    def __init__(self):
        self.up, self.down = Direction(), Direction()

    def become(self, round_trip=0.0, bits_per_second=math.inf):
        for direction in (self.up, self.down):
            direction.delay, direction.bits_per_second = round_trip / 2, bits_per_second


@contextmanager
def relay(server):
    """Yields the address that leads to the server through it, and its link, at first a fast one."""
    link = Link()

    async def connect(reader, writer):
        far_reader, far_writer = await asyncio.open_connection("127.0.0.1", server.port)
        with suppress(asyncio.CancelledError):
            await asyncio.gather(
                link.up.carry(reader, far_writer), link.down.carry(far_reader, writer)
            )

    with asyncio.Runner(loop_factory=asyncio.new_event_loop) as runner:
        loop = runner.get_loop()
        thread = threading.Thread(target=loop.run_forever)
        thread.start()
        starting = asyncio.start_server(connect, "127.0.0.1", 0)
        listener = asyncio.run_coroutine_threadsafe(starting, loop).result()
        try:
            yield f"http://127.0.0.1:{listener.sockets[0].getsockname()[1]}/", link
        finally:
            loop.call_soon_threadsafe(listener.close)
            loop.call_soon_threadsafe(loop.stop)
            thread.join()
