"""A reverse proxy on loopback, in front of one `Server`."""

import contextlib
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

from support.programs import Server


@contextlib.contextmanager
def proxy(server, prefix="", accept=None):
    """Gives a `Server` that has the other's pages under `prefix`, and asks for `accept` whatever its client does."""

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            if not self.path.startswith(prefix):
                return self.send_error(404)
            path = self.path.removeprefix(prefix) or "/"
            reply = server.request(path, {"Accept": accept or self.headers.get("Accept", "")})
            self.send_response_only(reply.status)
            for name, value in reply.headers.items():
                if name.lower() != "connection":
                    self.send_header(name, value)
            self.end_headers()
            self.wfile.write(reply.body)

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as front:
        threading.Thread(target=front.serve_forever, args=[0.02]).start()
        try:
            yield Server(None, *front.server_address)
        finally:
            front.shutdown()
