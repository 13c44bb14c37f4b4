"""One MQTT connection. It never reconnects, since paho would then send again whatever was not acknowledged."""

import io
import math
import secrets
import ssl
import time
from collections.abc import Callable, Sequence
from typing import Any, Self

from paho.mqtt import client as mqtt
from paho.mqtt.enums import CallbackAPIVersion
from paho.mqtt.packettypes import PacketTypes
from paho.mqtt.properties import Properties
from paho.mqtt.reasoncodes import ReasonCode

from scenewright.twin.config import Broker
from scenewright.twin.messages import Message

ANSWER_SECONDS = 10.0
MAX_PACKET_BYTES = 1_000_000
_POLL_SECONDS = 0.1
_READ_BYTES = 256 * 1024


class BrokerError(Exception):
    """Why the broker could not be reached or was lost, as the end of a sentence."""


class _BufferedClient(mqtt.Client):
    """paho makes four system calls for each message, and after each waits its turn behind any busy thread.

    Reading in blocks keeps up with the broker while a query or a render runs. paho has no public hook for that;
    should it rename this one, `_unread` stays 0 and the client is merely as slow as paho's own.
    """

    _block = io.BytesIO()
    _unread = 0

    def _sock_recv(self, bufsize: int) -> bytes:
        if not self._unread:
            block = super()._sock_recv(_READ_BYTES)
            self._block, self._unread = io.BytesIO(block), len(block)
        data = self._block.read(bufsize)
        self._unread -= len(data)
        return data

    def poll(self) -> bool:
        """Handle what has arrived, waiting briefly for it. False once the connection has ended."""
        failed = self.loop(0 if self._unread else _POLL_SECONDS)
        deadline = time.monotonic() + _POLL_SECONDS  # Only `loop` keeps the connection alive, so a flood must yield.
        while not failed and self._unread:
            failed = self.loop_read()
            if time.monotonic() >= deadline:
                break
        return not failed


class Connection:
    """For one thread. Making one connects, or raises BrokerError."""

    def __init__(self, broker: Broker, on_message: Callable[[Message], None] | None = None) -> None:
        self._is_v5 = broker.protocol == "5"
        self._answer: list[ReasonCode] | None = None
        self._lost = "it hung up without a reason; check port, tls, cert_file and protocol"
        # An id of its own, or two servers on one scene would throw each other off the broker.
        self._client = client = _BufferedClient(
            CallbackAPIVersion.VERSION2,
            f"scenewright{secrets.token_hex(6)}",
            protocol=mqtt.MQTTv5 if self._is_v5 else mqtt.MQTTv311,
            reconnect_on_failure=False,
        )
        client.on_connect = client.on_publish = client.on_subscribe = client.on_unsubscribe = self._on_answer
        client.on_disconnect = self._on_disconnect
        if on_message:
            client.on_message = lambda _, __, message: on_message(_plain(message))
        client.username_pw_set(*broker.credentials())
        try:
            if broker.tls:
                client.tls_set_context(_tls_context(broker))
            properties = self._properties(PacketTypes.CONNECT, MaximumPacketSize=MAX_PACKET_BYTES)
            client.connect(*broker.endpoint, broker.keepalive, properties=properties)
            (verdict,) = self._await_answer()
            if verdict.is_failure:
                raise BrokerError(f"it refused the connection ({verdict})")
            self._lost = "the connection was lost"
        except (OSError, ValueError, BrokerError) as error:
            self.close()
            raise BrokerError(str(getattr(error, "strerror", None) or error)) from error

    def subscribe(self, filters: Sequence[str]) -> list[str]:
        """Returns the filters that the broker refused, once the retained messages of the others have come."""
        self._client.subscribe([(topic, 0) for topic in filters])
        verdicts = self._await_answer()
        # Nothing marks the end of the retained messages, but the answer to a further packet queues behind them.
        self._client.unsubscribe("scenewright/never-subscribed")
        self._await_answer()
        return [topic for topic, verdict in zip(filters, verdicts, strict=False) if verdict.is_failure]

    def publish(self, topic: str, payload: str, lifetime: float) -> str | None:
        """Send once, and return the broker's reason if it refuses. After BrokerError nobody knows if it arrived."""
        properties = self._properties(PacketTypes.PUBLISH, MessageExpiryInterval=math.ceil(lifetime))
        self._client.publish(topic, payload.encode(), qos=1, properties=properties)
        (verdict,) = self._await_answer()
        return str(verdict) if verdict.is_failure else None

    def poll(self) -> None:
        if not self._client.poll():
            raise BrokerError(self._lost)

    def close(self) -> None:
        self._client.disconnect()
        if (socket := self._client.socket()) is not None:  # paho closes it only once its goodbye is written.
            socket.close()
        # Without these references back to us, paho's remaining sockets close now, not at some later collection.
        self._client.on_connect = self._client.on_publish = self._client.on_disconnect = None
        self._client.on_subscribe = self._client.on_unsubscribe = None

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    def _properties(self, packet: int, **values: int) -> Properties | None:
        if not self._is_v5:
            return None
        properties = Properties(packet)  # type: ignore[no-untyped-call]
        for name, value in values.items():
            setattr(properties, name, value)
        return properties

    def _await_answer(self) -> list[ReasonCode]:
        deadline = time.monotonic() + ANSWER_SECONDS
        while self._answer is None:
            if time.monotonic() > deadline:
                raise BrokerError("it did not answer")
            if not self._client.poll() and self._answer is None:  # A refusal ends the connection, but is an answer.
                raise BrokerError(self._lost)
        answer, self._answer = self._answer, None
        return answer

    def _on_answer(self, client: object, userdata: object, request: object, reasons: Any, properties: object) -> None:
        self._answer = reasons if isinstance(reasons, list) else [reasons]

    def _on_disconnect(self, client: object, userdata: object, flags: Any, reason: ReasonCode, _: object) -> None:
        if flags.is_disconnect_packet_from_server:
            self._lost = f"it closed the connection ({reason})"


def _plain(message: mqtt.MQTTMessage) -> Message:
    return Message(message.topic, bytes(message.payload), bool(message.retain))


def _tls_context(broker: Broker) -> ssl.SSLContext:
    try:
        context = ssl.create_default_context(cafile=broker.ca_file)
        if broker.cert_file:
            # Without a password, OpenSSL would ask for that of an encrypted key on the terminal.
            context.load_cert_chain(broker.cert_file, broker.key_file, password="")
    except OSError as error:
        raise BrokerError(f"ca_file, cert_file and key_file must be matching, unencrypted PEM ({error})") from error
    return context
