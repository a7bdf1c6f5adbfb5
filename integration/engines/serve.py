"""Speaks the protocol of docs/engines.md for an engine in Python: serve.py protego|urllib"""

import platform
import sys
import time
from collections.abc import Callable
from importlib.metadata import version
from urllib.robotparser import RobotFileParser

Rules = Callable[[str], bool]
Reader = Callable[[str, bytes], Rules]


def protego() -> tuple[str, Reader]:
    from protego import Protego

    def read(token: str, robots: bytes) -> Rules:
        parsed = Protego.parse(robots.decode("utf-8-sig", errors="ignore"))  # it takes only text
        return lambda url: parsed.can_fetch(url, token)

    return "protego-" + version("protego"), read


def urllib() -> tuple[str, Reader]:
    def read(token: str, robots: bytes) -> Rules:
        parser = RobotFileParser()
        parser.parse(robots.decode("utf-8", errors="surrogateescape").splitlines())  # as its read() does after the fetch
        return lambda url: parser.can_fetch(token, url)

    return "urllib-" + platform.python_version(), read


def run(read: Reader, files: list[tuple[str, bytes]], urls: list[tuple[int, str]], loop: str, laps: int) -> str:
    rules = [read(*file) for file in files]

    def lap() -> list[bool]:
        if loop == "read":
            return [read(*files[n])(url) for n, url in urls]
        return [rules[n](url) for n, url in urls]

    answers = lap()
    start = time.perf_counter_ns()
    for _ in range(laps):
        answers = lap()
    return f"{time.perf_counter_ns() - start} " + "".join("+" if allowed else "-" for allowed in answers)


def main() -> None:
    name, read = {"protego": protego, "urllib": urllib}[sys.argv[1]]()
    print("engine 1", name, flush=True)
    files: list[tuple[str, bytes]] = []
    urls: list[tuple[int, str]] = []
    for line in sys.stdin.buffer:
        verb, *words = line.decode().removesuffix("\n").split(" ", 2)
        if verb == "file":
            files.append((words[0], bytes.fromhex(words[1])))
        elif verb == "url":
            urls.append((int(words[0]), words[1]))
        else:
            try:
                print(run(read, files, urls, verb, int(words[0])), flush=True)
            except ValueError as error:  # any other exception is a crash
                print("error", type(error).__name__, ascii(str(error)), flush=True)
            files, urls = [], []


if __name__ == "__main__":
    main()
