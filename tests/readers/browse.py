"""Open pages in Chromium, and print what a script makes of each.

usage: browse.py WIDTH light|dark EXPRESSION URL...

With SHOTS set to a folder, it leaves a screenshot of each page there.
"""
import base64
import json
import os
import subprocess
import sys
import tempfile


class Browser:
    """Speaks the DevTools protocol on descriptors 3 and 4, so no port is opened."""

    def __init__(self, profile):
        flags = ["--headless", "--disable-gpu", "--disable-quic", "--no-first-run",
                 "--disable-background-networking", "--disable-component-update",
                 "--disable-sync", "--no-proxy-server", "--remote-debugging-pipe",
                 "--user-data-dir=" + profile]
        if os.geteuid() == 0:
            flags.append("--no-sandbox")
        self.process = subprocess.Popen(
            ["sh", "-c", 'exec chromium "$@" 3<&0 4>&1 </dev/null >/dev/null 2>&1', "sh"] + flags,
            stdin=subprocess.PIPE, stdout=subprocess.PIPE, bufsize=0)
        self.pending, self.events, self.session = b"", [], {}
        target = self.call("Target.createTarget", url="about:blank")
        self.session = self.call("Target.attachToTarget", flatten=True, **target)
        self.call("Page.enable")

    def receive(self):
        while b"\0" not in self.pending:
            self.pending += self.process.stdout.read(1 << 16) or sys.exit("chromium ended")
        text, self.pending = self.pending.split(b"\0", 1)
        message = json.loads(text)
        self.events.append(message.get("method"))
        return message

    def call(self, method, **params):
        request = {"id": 1, "method": method, "params": params, **self.session}
        self.process.stdin.write(json.dumps(request).encode() + b"\0")
        while "id" not in (message := self.receive()):
            pass
        return message["result"] if "result" in message else sys.exit(str(message))

    def open(self, url):
        self.events = []
        self.call("Page.navigate", url=url)
        while "Page.loadEventFired" not in self.events:
            self.receive()

    def close(self):
        self.session = {}
        self.call("Browser.close")
        self.process.wait()


def main(width, theme, expression, *urls):
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as profile:
        browser = Browser(profile)
        browser.call("Emulation.setDeviceMetricsOverride", width=int(width),
                     height=int(os.environ.get("HEIGHT", 900)), deviceScaleFactor=1, mobile=False)
        browser.call("Emulation.setEmulatedMedia",
                     features=[{"name": "prefers-color-scheme", "value": theme}])
        for n, url in enumerate(urls, 1):
            browser.open(url)
            result = browser.call("Runtime.evaluate", expression=expression)["result"]
            print(result.get("value", result))
            if "SHOTS" in os.environ:
                with open(f"{os.environ['SHOTS']}/{width}-{theme}-{n}.png", "wb") as shot:
                    shot.write(base64.b64decode(browser.call("Page.captureScreenshot")["data"]))
        browser.close()


main(*sys.argv[1:])
