"""Receives state from a connected broker. paho connects and subscribes; what then arrives is read here, in blocks.

paho reads a message with four system calls, and after each it waits its turn behind any busy thread. A broker drops
what its client is too slow to take, retained messages included, and paho has no public way to read ahead.
Packets are laid out as in sections 2 and 3 of the MQTT 5.0 and 3.1.1 standards.
"""

import select
import ssl
import time
from collections.abc import Callable, Sequence
from typing import NamedTuple

from paho.mqtt import client as mqtt
from paho.mqtt.packettypes import PacketTypes
from paho.mqtt.reasoncodes import ReasonCode
from paho.mqtt.subscribeoptions import SubscribeOptions

from scenewright.twin.connection import ANSWER_SECONDS, BrokerError, Connection
from scenewright.twin.messages import Message

_POLL_SECONDS = 0.1
_ASK_AGAIN_SECONDS = 1.0
_BLOCK_BYTES = 256 * 1024
_MOST_BYTES_AHEAD = 64 * 2**20
_PACKETS_BETWEEN_READS = 50
_FIRST_FAILURE_CODE = 0x80


class Subscribed(NamedTuple):
    refused: list[str]
    has_gaps: bool
    """The broker dropped packets while it sent the retained messages."""


class Subscription:
    """For one thread. It takes over the connection's reading. Its methods raise BrokerError once that has ended."""

    def __init__(self, connection: Connection, on_message: Callable[[Message], None]) -> None:
        self._client = connection.client
        self._socket = connection.socket
        self._is_v5 = connection.is_v5
        self._on_message = on_message
        self._unread = bytearray()
        self._has_ended = False
        self._verdicts = b""
        self._answered: list[int] = []
        self._heard_at = self._pinged_at = time.monotonic()

    def subscribe(self, filters: Sequence[str]) -> Subscribed:
        """Returns once the retained messages have come."""
        # With this option, the empty message that deletes a retained one can be told from one that is merely empty.
        options = SubscribeOptions(qos=0, retainAsPublished=True) if self._is_v5 else 0
        self._client.subscribe([(topic, options) for topic in filters])  # type: ignore[arg-type]
        first, asked_at, patience = self._ask(), time.monotonic(), ANSWER_SECONDS
        while not self._answered:
            while len(self._unread) < _MOST_BYTES_AHEAD and self._receive():
                pass
            if self._handle_packets():
                continue
            self._wait()
            if time.monotonic() - asked_at > _ASK_AGAIN_SECONDS:
                if (patience := patience - _ASK_AGAIN_SECONDS) <= 0:
                    raise BrokerError("it did not answer")
                self._ask()
                asked_at = time.monotonic()
        refused = [topic for topic, code in zip(filters, self._verdicts, strict=False) if code >= _FIRST_FAILURE_CODE]
        return Subscribed(refused, has_gaps=self._answered[0] != first)

    def poll(self) -> None:
        """Handle what has arrived, waiting briefly for it."""
        if not self._handle_packets():
            self._wait()
        now, keepalive = time.monotonic(), self._client.keepalive
        if now - self._heard_at > 2 * keepalive and not self._receive():
            raise BrokerError("the connection was lost")
        if now - self._pinged_at > keepalive * 0.9:
            self._pinged_at = now
            try:
                self._socket.send(bytes([mqtt.PINGREQ, 0]))
            except OSError:
                self._has_ended = True

    def _ask(self) -> int | None:
        """Nothing marks the end of the retained messages, but the answer to a further packet queues behind them."""
        return self._client.unsubscribe("scenewright/never-subscribed")[1]

    def _wait(self) -> None:
        if self._has_ended:
            raise BrokerError("the connection was lost")
        if not self._receive() and select.select([self._socket], [], [], _POLL_SECONDS)[0]:
            self._receive()

    def _receive(self) -> bool:
        """Take one block, if there is any."""
        try:
            block = self._socket.recv(_BLOCK_BYTES)
        except (BlockingIOError, ssl.SSLWantReadError, ssl.SSLWantWriteError):
            return False
        except OSError:
            block = b""
        if block:
            self._unread += block
            self._heard_at = time.monotonic()
        else:
            self._has_ended = True
        return bool(block)

    def _handle_packets(self) -> bool:
        """False if no whole packet was there."""
        for handled in range(_PACKETS_BETWEEN_READS):
            length, start = _length_at(self._unread, 1)
            if len(self._unread) < start + length:
                return handled > 0
            head, body = self._unread[0], bytes(self._unread[start : start + length])
            del self._unread[: start + length]
            self._handle(head, body)
        return True

    def _handle(self, head: int, body: bytes) -> None:
        packet = head & 0xF0
        if packet == mqtt.PUBLISH:  # At QoS 0, so without a packet id.
            topic_end = 2 + int.from_bytes(body[:2])
            topic, payload = body[2:topic_end].decode(errors="replace"), self._after_properties(body, topic_end)
            retained = bool(head & 1)
            # MQTT 3.1.1 takes the flag off all but replays, so there any empty message may be a deletion.
            deletes = not payload and (retained or not self._is_v5)
            self._on_message(Message(topic, payload, retained, deletes))
        elif packet == mqtt.SUBACK:
            self._verdicts = self._after_properties(body, 2)
        elif packet == mqtt.UNSUBACK:
            self._answered.append(int.from_bytes(body[:2]))
        elif packet == mqtt.DISCONNECT:
            reason = ReasonCode(PacketTypes.DISCONNECT, identifier=body[0] if body else 0)
            raise BrokerError(f"it closed the connection ({reason})")

    def _after_properties(self, body: bytes, start: int) -> bytes:
        return body[sum(_length_at(body, start)) if self._is_v5 else start :]


def _length_at(data: bytes | bytearray, start: int) -> tuple[int, int]:
    """A variable byte integer, and where it ends. That is past the end of `data` if it has not all come."""
    length = 0
    for place, byte in enumerate(data[start : start + 4]):
        length |= (byte & 0x7F) << 7 * place
        if byte < 0x80:
            return length, start + place + 1
    if len(data) >= start + 4:
        raise BrokerError("it sent something that is not MQTT")
    return 0, len(data) + 1
