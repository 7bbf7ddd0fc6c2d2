"""How soon the language server has a bundled puzzle's diagnostics."""

import json
import statistics
import subprocess
import time
from collections.abc import Callable
from typing import IO, Any

from harness import PUZZLES, Bench, Failed


def send(to: IO[bytes], method: str, params: object, **more: object) -> None:
    body = json.dumps({"jsonrpc": "2.0", "method": method, "params": params, **more}).encode()
    to.write(b"Content-Length: %d\r\n\r\n%s" % (len(body), body))
    to.flush()


def receive(source: IO[bytes]) -> Any:
    length = int(source.readline().split(b":")[1])
    source.readline()
    return json.loads(source.read(length))


def diagnostics(bench: Bench) -> None:
    seconds = {}
    with subprocess.Popen([bench.binary, "lsp"], stdin=subprocess.PIPE, stdout=subprocess.PIPE) as server:
        assert server.stdin and server.stdout
        send(server.stdin, "initialize", {"capabilities": {}}, id=1)
        receive(server.stdout)
        send(server.stdin, "initialized", {})
        for path in sorted(PUZZLES.glob("*.puz")):
            document = {"uri": path.as_uri(), "languageId": "puz", "version": 1, "text": path.read_text()}
            times = []
            for _ in range(3):
                began = time.perf_counter()
                send(server.stdin, "textDocument/didOpen", {"textDocument": document})
                if receive(server.stdout)["params"]["diagnostics"]:
                    raise Failed(f"{path.name} has diagnostics")
                times.append(time.perf_counter() - began)
                send(server.stdin, "textDocument/didClose", {"textDocument": document})
                while "version" in receive(server.stdout)["params"]:
                    pass
            seconds[path.name] = min(times)
    slowest = max(seconds, key=lambda name: seconds[name])
    bench.report.row(f"wall time, the median of {len(seconds)}", f"{1000 * statistics.median(seconds.values()):.1f} ms")
    figure = f"{1000 * seconds[slowest]:.1f} ms"
    bench.report.claim(f"wall time, {slowest}", figure, target="under 50 ms", met=seconds[slowest] < 0.05)
    # Where compiling takes long, the first diagnostics are only those of syntax and names.
    whole = [bench.run(path.name, [bench.binary, "check", path], repeats=2) for path in PUZZLES.glob("*.puz")]
    for run in sorted(whole, key=lambda run: -run.wall)[:2]:
        figure = f"{1000 * run.wall:.0f} ms"
        bench.report.claim(f"all of `puz check`, {run.name}", figure, target="under 50 ms", met=run.wall < 0.05)


CASES: dict[str, Callable[[Bench], None]] = {"diagnostics of the bundled puzzles": diagnostics}
