"""The thread that stays subscribed to the broker, and connects again whenever it is lost."""

import logging
import threading
import time
from typing import Any

from scenewright.storage.replica import now
from scenewright.twin.config import Config
from scenewright.twin.connection import BrokerError, Connection
from scenewright.twin.reports import Reports
from scenewright.twin.subscription import Subscription
from scenewright.twin.topics import subscriptions

logger = logging.getLogger(__name__)

FIRST_RETRY_SECONDS = 0.25
LONGEST_RETRY_SECONDS = 10.0


class Feed:
    def __init__(self, config: Config, reports: Reports) -> None:
        self.status: dict[str, Any] = {"connected": False, "error": "it has not answered yet", "since": now()}
        """Replaced, never changed in place."""
        self.settled = threading.Event()
        """Set once the first attempt has failed or has brought the retained messages."""
        self._broker = config.broker
        self._filters = subscriptions(topic for kind in config.devices.values() for topic in kind.state_topic)
        self._reports = reports
        self._stopped = threading.Event()
        self._thread = threading.Thread(target=self._run, name="scenewright-feed", daemon=True)
        self._thread.start()

    def stop(self) -> None:
        self._stopped.set()
        self._thread.join(1)  # An attempt to connect cannot be interrupted.

    def _run(self) -> None:
        delay = FIRST_RETRY_SECONDS
        while not self._stopped.is_set():
            started = time.monotonic()
            try:
                self._listen()
            except Exception as error:  # Whatever ended it, state must not pass for fresh, nor the feed stay down.
                self._report_loss(error)
            if time.monotonic() - started > LONGEST_RETRY_SECONDS:
                delay = FIRST_RETRY_SECONDS
            self._stopped.wait(delay)
            delay = min(2 * delay, LONGEST_RETRY_SECONDS)

    def _listen(self) -> None:
        with Connection(self._broker) as connection:
            subscription = Subscription(connection, self._reports.hear)
            refused, has_gaps = subscription.subscribe(self._filters) if self._filters else ([], False)
            further = {"refused_topics": refused, "retained_incomplete": has_gaps}
            self.status = {"connected": True} | {key: value for key, value in further.items() if value}
            self.settled.set()
            while not self._stopped.is_set():
                subscription.poll()

    def _report_loss(self, error: Exception) -> None:
        self._reports.lose_broker()
        if str(error) != self.status.get("error"):
            crashed = not isinstance(error, BrokerError)
            logger.warning(
                "The broker %s is not connected: %s. Trying again.", self._broker.url, error, exc_info=crashed
            )
        self.status = {"connected": False, "error": str(error), "since": self.status.get("since") or now()}
        self.settled.set()
