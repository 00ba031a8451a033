"""Drive headless Chromium through its DevTools pipe, which needs no driver and opens no port."""

import json
import os
import select
import subprocess
from contextlib import contextmanager

FLAGS = [
    "--headless",
    "--remote-debugging-pipe",
    "--disable-gpu",
    "--disable-quic",
    "--no-first-run",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
    "--host-resolver-rules=MAP * ~NOTFOUND",
    *(["--no-sandbox"] if hasattr(os, "geteuid") and os.geteuid() == 0 else []),
]


class Tab:
    def __init__(self, process):
        self.process, self.events, self.unread, self.sent, self.session = process, [], b"", 0, {}
        target = self.call("Target.createTarget", url="about:blank")
        self.session = self.call("Target.attachToTarget", flatten=True, **target)
        for domain in ("Page", "Network", "Log"):
            self.call(f"{domain}.enable")

    def open(self, path, width):
        """Load a file into a window of this width."""
        self.call(
            "Emulation.setDeviceMetricsOverride", width=width, height=800, deviceScaleFactor=1, mobile=False
        )
        self.events.clear()
        self.call("Page.navigate", url=path.as_uri())
        while not self.seen("Page.loadEventFired"):
            self.events.append(self.receive())

    def evaluate(self, expression):
        reply = self.call("Runtime.evaluate", expression=expression, returnByValue=True)
        assert "exceptionDetails" not in reply, reply
        return reply["result"].get("value")

    def seen(self, method):
        return [event["params"] for event in self.events if event.get("method") == method]

    @property
    def requests(self):
        """The address of everything that the page has asked for, itself included."""
        return [each["request"]["url"] for each in self.seen("Network.requestWillBeSent")]

    @property
    def complaints(self):
        """What the browser has logged, such as a request that the page's own policy forbade."""
        return [each["entry"]["text"] for each in self.seen("Log.entryAdded")]

    def call(self, method, **params):
        self.sent += 1
        message = {"id": self.sent, "method": method, "params": params, **self.session}
        self.process.stdin.write(json.dumps(message).encode() + b"\0")
        self.process.stdin.flush()
        while (reply := self.receive()).get("id") != self.sent:
            self.events.append(reply)
        assert "error" not in reply, reply
        return reply["result"]

    def receive(self):
        while b"\0" not in self.unread:
            assert select.select([self.process.stdout], [], [], 60)[0], "Chromium does not answer"
            chunk = os.read(self.process.stdout.fileno(), 1 << 20)
            assert chunk, "Chromium has ended"
            self.unread += chunk
        message, self.unread = self.unread.split(b"\0", 1)
        return json.loads(message)


@contextmanager
def new_tab(program, profile):
    # Chromium reads commands from descriptor 3 and answers on 4.
    command = [
        "sh",
        "-c",
        'exec "$@" 3<&0 4>&1 >/dev/null',
        "sh",
        program,
        f"--user-data-dir={profile}",
        *FLAGS,
    ]
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "stderr": subprocess.DEVNULL}
    with subprocess.Popen(command, **pipes) as process:
        try:
            yield Tab(process)
        finally:
            process.terminate()
