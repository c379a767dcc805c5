"""Runs the servers and their helper programs, with their files in a folder of their own."""

import re
import subprocess
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from lab.errors import RecordError
from lab.installation import Environment, environment

START_SECONDS = 180


def output(home: Path, *command: str | Path) -> str:
    done = subprocess.run(
        command, cwd=home, env=environment(home), input="", capture_output=True, text=True, check=False
    )
    if done.returncode:
        raise RecordError(f"{' '.join(map(str, command))} failed:\n{done.stderr[-2000:]}")
    return done.stdout.strip()


def stop(process: subprocess.Popen[bytes]) -> None:
    process.terminate()
    try:
        process.wait(5)
    except subprocess.TimeoutExpired:
        process.kill()
        process.wait()


@dataclass(frozen=True)
class Daemon:
    process: subprocess.Popen[bytes]
    log: Path

    def wait_for_text(self, pattern: str) -> re.Match[str]:
        deadline = time.monotonic() + START_SECONDS
        while not (match := re.search(pattern, self.log.read_text(errors="replace"))):
            self._pause(deadline)
        return match

    def wait_for_success(self, *command: str | Path) -> None:
        deadline = time.monotonic() + START_SECONDS
        while True:
            try:
                output(self.log.parent, *command)
                return
            except RecordError:
                self._pause(deadline)

    def _pause(self, deadline: float) -> None:
        if self.process.poll() is not None or time.monotonic() > deadline:
            raise RecordError(
                f"{self.log.stem} did not start:\n{self.log.read_text(errors='replace')[-2000:]}"
            )
        time.sleep(0.2)


@contextmanager
def daemon(home: Path, name: str, command: Sequence[str], env: Environment | None = None) -> Iterator[Daemon]:
    log = home / f"{name}.log"
    with log.open("wb") as sink:
        process = subprocess.Popen(
            command,
            cwd=home,
            env=environment(home) | (env or {}),
            stdin=subprocess.DEVNULL,
            stdout=sink,
            stderr=sink,
        )
        try:
            yield Daemon(process, log)
        finally:
            stop(process)
