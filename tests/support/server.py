"""A loopback web server that misbehaves on request: server.py FOLDER STATE [CERTIFICATE]

It serves FOLDER at /MANNER/, for each manner below, writes its port to STATE/port and each request to
STATE/requests. It also answers as an HTTP proxy would, from the same folder.
"""

import base64
import collections
import http.server
import os
import ssl
import sys
import threading
import time
import urllib.parse
from pathlib import Path

FOLDER, STATE = Path(sys.argv[1]), Path(sys.argv[2])
LINK_RATE = 25e6
PAGE = b"<!doctype html><html><body>Please log in</body></html>"
asked = collections.Counter()
link = threading.Lock()
link_free_at = 0


class Handler(http.server.BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def log_message(self, *_):
        pass

    def head(self, status, length, **headers):
        self.send_response(status)
        self.send_header("Connection", "close")
        for name, value in {"Content_Length": length, **headers}.items():
            if value is not None:
                self.send_header(name.replace("_", "-"), value)
        self.end_headers()

    def answer(self, status, body=b"", **headers):
        self.head(status, len(body), **headers)
        self.wfile.write(body)

    def do_GET(self):
        address = urllib.parse.urlsplit(self.path)
        _, manner, name = address.path.replace("/t/s3cret/", "/").split("/", 2)
        self.file = FOLDER / name
        self.start = int(self.headers.get("Range", "bytes=0-")[6:-1])
        asked[self.path] += 1
        self.attempt = asked[self.path]
        with open(STATE / "requests", "a") as log:
            print(self.path, self.start, file=log)
        secret = "Basic " + base64.b64encode(b"user:s3cret").decode()
        if manner == "private" and self.headers.get("Authorization") != secret:
            self.answer(401, WWW_Authenticate="Basic")
        elif manner == "signed" and not (address.query == "key=s3cret" or "/t/s3cret/" in address.path):
            self.answer(403)
        elif manner.isdigit():
            self.answer(int(manner))
        elif Path(f"{self.file}.refused").exists() or (manner == "bucket" and not self.file.is_file()):
            self.answer(403)
        elif manner == "mute":
            self.close_connection = True
        elif manner == "flaky" and self.attempt % 2:
            self.answer(503, Retry_After="Thu, 01 Jan 1970 00:00:00 GMT")
        elif manner == "loop":
            self.answer(302, Location=self.path)
        elif manner == "moved":
            self.answer(302, Location=f"http://127.0.0.1:{self.server.server_port}/good/{name}")
        elif manner == "portal":
            self.answer(200, PAGE)
        elif name.startswith("simple/") and (self.file / "index.html").exists():
            self.answer(200, (self.file / "index.html").read_bytes(), Content_Type="text/html")
        elif self.file.is_dir() and manner != "unlisted":
            self.answer(200, "".join(f"<a href='{each}'>x</a>" for each in os.listdir(self.file)).encode())
        elif not self.file.is_file():
            self.answer(404, PAGE)
        elif self.file.suffix in (".json", ".html"):
            self.answer(200, self.file.read_bytes())
        else:
            getattr(self, manner, self.good)()

    def part(self, start, end, sent=None):
        size = self.file.stat().st_size
        if start >= size:
            return self.answer(416)
        end = min(end or size, size)
        self.head(206 if self.start else 200, end - start, Content_Range=f"bytes {start}-{end - 1}/{size}")
        with open(self.file, "rb") as file:
            self.connection.sendfile(file, start, min(sent or size, end - start))

    def good(self):
        self.part(self.start, None)

    def drops(self):
        self.part(self.start, None, sent=300)

    def stalls(self):
        """Once for each file, after 200 bytes."""
        self.part(self.start, None, sent=200 if self.attempt == 1 else None)
        if self.attempt == 1:
            self.rfile.read(1)

    def outage(self):
        """Breaks off after 200 bytes, and says nothing until STATE/go exists."""
        if (STATE / "go").exists():
            self.good()
        elif self.attempt == 1:
            self.part(0, None, sent=200)
        self.close_connection = True

    def hold(self, wrong_at=None):
        """Keeps a large file's last byte until STATE/go exists."""
        data = bytearray(self.file.read_bytes())
        if len(data) < 1e6:
            return self.good()
        if wrong_at:
            data[wrong_at] ^= 1
        self.head(200, len(data))
        self.wfile.write(data[:-1])
        while not (STATE / "go").exists():
            time.sleep(0.02)
        self.wfile.write(data[-1:])

    def wrong_end(self):
        self.hold(wrong_at=-1)

    def wrong_once(self):
        self.hold(wrong_at=30000) if self.attempt == 1 else self.good()

    def ignores_range(self):
        self.answer(200, self.file.read_bytes())

    def wrong_range(self):
        self.part(0, None)

    def short_range(self):
        self.part(self.start, self.start and self.start + 250)

    def refuses_range(self):
        self.answer(416) if self.start else self.good()

    def endless(self):
        self.head(200, None)
        while True:
            self.wfile.write(bytes(65536))

    def html(self):
        self.answer(200, PAGE)

    def corrupt(self):
        self.answer(200, self.file.read_bytes()[::-1])

    def throttled(self):
        """All connections share one link."""
        global link_free_at
        self.head(200, self.file.stat().st_size)
        with open(self.file, "rb") as file:
            while chunk := file.read(1 << 18):
                with link:
                    link_free_at = until = max(link_free_at, time.monotonic() - 0.02) + len(chunk) / LINK_RATE
                time.sleep(max(0, until - time.monotonic()))
                self.wfile.write(chunk)


class Server(http.server.ThreadingHTTPServer):
    request_queue_size = 64

    def handle_error(self, *details):
        if not isinstance(sys.exc_info()[1], OSError):
            super().handle_error(*details)


server = Server(("127.0.0.1", 0), Handler)
if len(sys.argv) > 3:
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    context.load_cert_chain(sys.argv[3])
    server.socket = context.wrap_socket(server.socket, server_side=True)
(STATE / "port.new").write_text(str(server.server_port))
(STATE / "port.new").rename(STATE / "port")
server.serve_forever()
