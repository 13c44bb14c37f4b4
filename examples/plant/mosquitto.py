"""A mosquitto broker of our own, on a free loopback port. The tests and the benchmark start theirs with this too."""

import os
import shutil
import socket
import subprocess
import time
from pathlib import Path
from typing import Self

HOST = "127.0.0.1"
_USUAL_FOLDERS = ("/usr/sbin", "/usr/local/sbin", "/opt/homebrew/sbin", r"C:\Program Files\mosquitto")
_START_SECONDS = 20


def find_program(name: str = "mosquitto") -> str | None:
    """Installers often leave it off the PATH."""
    return shutil.which(name) or shutil.which(name, path=os.pathsep.join(_USUAL_FOLDERS))


class Mosquitto:
    """Runs inside a `with` block. `options` are further lines of its configuration."""

    def __init__(self, folder: Path, options: str = "allow_anonymous true") -> None:
        with socket.socket() as probe:
            probe.bind((HOST, 0))
            self.port: int = probe.getsockname()[1]
        self._log = folder / f"mosquitto-{self.port}.log"
        self._config = self._log.with_suffix(".conf")
        # Started by root, it would become a user who cannot read our files. Anyone else stays who they are.
        self._config.write_text(f"user root\nlistener {self.port} {HOST}\n{options}\n", encoding="utf-8")

    def start(self) -> None:
        with self._log.open("wb") as log:
            command = [find_program() or "mosquitto", "-c", str(self._config)]
            self._process = subprocess.Popen(command, stdin=subprocess.DEVNULL, stdout=log, stderr=log)
        deadline = time.monotonic() + _START_SECONDS
        while " running" not in (said := self._log.read_text(encoding="utf-8", errors="replace")):
            if self._process.poll() is not None or time.monotonic() > deadline:
                self.stop()
                raise RuntimeError(f"mosquitto did not start:\n{said}")
            time.sleep(0.005)

    def stop(self) -> None:
        self._process.kill()
        self._process.wait()

    def __enter__(self) -> Self:
        self.start()
        return self

    def __exit__(self, *exception: object) -> None:
        self.stop()
