"""One MQTT connection. It never reconnects, since paho would then send again whatever was not acknowledged."""

import math
import secrets
import socket
import ssl
import time
from typing import Any, Self, cast

from paho.mqtt import client as mqtt
from paho.mqtt.enums import CallbackAPIVersion
from paho.mqtt.packettypes import PacketTypes
from paho.mqtt.properties import Properties
from paho.mqtt.reasoncodes import ReasonCode

from scenewright.twin.config import Broker

ANSWER_SECONDS = 10.0
MAX_PACKET_BYTES = 1_000_000
_POLL_SECONDS = 0.1


class BrokerError(Exception):
    """Why the broker could not be reached or was lost, as the end of a sentence."""


class Connection:
    """For one thread. Making one connects, or raises BrokerError."""

    def __init__(self, broker: Broker) -> None:
        self.is_v5 = broker.protocol == "5"
        self._answer: ReasonCode | None = None
        self._lost = "it hung up without a reason; check port, tls, cert_file and protocol"
        # An id of its own, or two servers on one scene would throw each other off the broker.
        self.client = client = mqtt.Client(
            CallbackAPIVersion.VERSION2,
            f"scenewright{secrets.token_hex(6)}",
            protocol=mqtt.MQTTv5 if self.is_v5 else mqtt.MQTTv311,
            reconnect_on_failure=False,
        )
        client.on_connect = client.on_publish = self._on_answer
        client.on_disconnect = self._on_disconnect
        client.username_pw_set(*broker.credentials())
        try:
            if broker.tls:
                client.tls_set_context(_tls_context(broker))
            properties = self._properties(PacketTypes.CONNECT, MaximumPacketSize=MAX_PACKET_BYTES)
            client.connect(*broker.endpoint, broker.keepalive, properties=properties)
            verdict = self._await_answer()
            if verdict.is_failure:
                raise BrokerError(f"it refused the connection ({verdict})")
            self._lost = "the connection was lost"
        except (OSError, ValueError, BrokerError) as error:
            self.close()
            raise BrokerError(_explained(error)) from error

    @property
    def socket(self) -> socket.socket:
        return cast(socket.socket, self.client.socket())

    def publish(self, topic: str, payload: str, lifetime: float) -> ReasonCode:
        """Send once, and return the broker's answer. After BrokerError nobody knows if it arrived."""
        properties = self._properties(PacketTypes.PUBLISH, MessageExpiryInterval=math.ceil(lifetime))
        self.client.publish(topic, payload.encode(), qos=1, properties=properties)
        return self._await_answer()

    def close(self) -> None:
        self.client.disconnect()
        if (still_open := self.client.socket()) is not None:  # paho closes it only once its goodbye is written.
            still_open.close()
        # Without these references back to us, paho's remaining sockets close now, not at some later collection.
        self.client.on_connect = self.client.on_publish = self.client.on_disconnect = None

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    def _properties(self, packet: int, **values: int) -> Properties | None:
        if not self.is_v5:
            return None
        properties = Properties(packet)  # type: ignore[no-untyped-call]
        for name, value in values.items():
            setattr(properties, name, value)
        return properties

    def _await_answer(self) -> ReasonCode:
        deadline = time.monotonic() + ANSWER_SECONDS
        while self._answer is None:
            if time.monotonic() > deadline:
                raise BrokerError("it did not answer")
            has_ended = self.client.loop(_POLL_SECONDS)
            if has_ended and self._answer is None:  # A refusal ends the connection, but is an answer.
                raise BrokerError(self._lost)
        answer, self._answer = self._answer, None
        return answer

    def _on_answer(self, client: object, userdata: object, request: object, reason: ReasonCode, _: object) -> None:
        self._answer = reason

    def _on_disconnect(self, client: object, userdata: object, flags: Any, reason: ReasonCode, _: object) -> None:
        if flags.is_disconnect_packet_from_server:
            self._lost = f"it closed the connection ({reason})"


def _explained(error: Exception) -> str:
    if isinstance(error, ssl.SSLCertVerificationError):
        return (
            f"certificate verify failed ({error.verify_message}). The broker's certificate must be in date and name "
            "the host; for a private authority, set ca_file to that authority's certificate"
        )
    return str(getattr(error, "strerror", None) or error)


def _tls_context(broker: Broker) -> ssl.SSLContext:
    try:
        context = ssl.create_default_context(cafile=broker.ca_file)
        if broker.ca_file:
            # From Python 3.13, an authority made with a plain `openssl req -x509` is refused for lacking extensions.
            # The operator has named this one. Signatures, dates and the host's name are verified all the same.
            context.verify_flags &= ~ssl.VERIFY_X509_STRICT
        if broker.cert_file:
            # Without a password, OpenSSL would ask for that of an encrypted key on the terminal.
            context.load_cert_chain(broker.cert_file, broker.key_file, password="")
    except OSError as error:
        raise BrokerError(f"ca_file, cert_file and key_file must be matching, unencrypted PEM ({error})") from error
    return context
