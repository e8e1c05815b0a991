"""Starts the web app, and keeps out every request but its user's own."""

import os
import secrets
import socket
import sys
import threading
import webbrowser
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

import segno
from flask import Flask, Response, abort, request
from waitress.server import create_server
from werkzeug.exceptions import Forbidden, HTTPException
from werkzeug.middleware.dispatcher import DispatcherMiddleware

from seqsim.arguments import switch, whole_number
from seqsim.errors import InputError, RunError
from seqsim.files import PathLike
from seqsim.web import playing, runs
from seqsim.web.games import Games, warm_up
from seqsim.web.given import RUNS, Given
from seqsim.web.pages import page

_LOOPBACK = "127.0.0.1"
_THREADS = 16  # A slow bot holds one for as long as it thinks.
_LONGEST_REQUEST = 10_000
_HEADERS = {
    "Cache-Control": "no-store",
    "Referrer-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
    "X-Frame-Options": "DENY",
}
_NO_TOKEN = "Open the whole address that seqsim serve printed. It is new each time that it starts."


def serve(
    paths: Iterable[PathLike] | PathLike = (),
    *,
    port: int = 0,
    lan: bool = False,
    open_browser: bool = True,
    trust: bool | None = None,
) -> None:
    """Prints the web app's address, and serves it until interrupted, as `seqsim serve` does."""
    given = Given([paths] if isinstance(paths, str | os.PathLike) else paths, trust)
    host, token = _address_on_network() if switch(lan, "lan") else _LOOPBACK, secrets.token_hex(12)
    with _listening("" if lan else _LOOPBACK, whole_number(port, "port")) as listener:
        app = make_app(given, token, [host, _LOOPBACK, "localhost"])
        server = create_server(
            app, sockets=[listener], threads=_THREADS, max_request_body_size=_LONGEST_REQUEST
        )
        address = f"http://{host}:{listener.getsockname()[1]}/{token}/"
        print(address, flush=True)
        if lan:
            segno.make(address).terminal(compact=True)
            print("Scan that with a phone on the same network.", flush=True)
        print("Whoever has the address can play, and read the runs. Ctrl-C stops.", file=sys.stderr)
        threading.Thread(target=warm_up, daemon=True).start()
        if open_browser:
            threading.Thread(target=webbrowser.open, args=[address], daemon=True).start()
        server.run()


def make_app(given: Given, token: str, hosts: list[str], folder: Path = RUNS) -> Flask:
    """Everything is under /token/. Games are kept in `folder`."""
    app = Flask(__name__, static_folder=None)
    app.config.update(TRUSTED_HOSTS=hosts, GIVEN=given, GAMES=Games(given, folder))
    app.register_blueprint(playing.routes)
    app.register_blueprint(runs.routes)
    app.before_request(_refuse_other_origins)
    app.after_request(_with_headers)
    for kind in (InputError, RunError, HTTPException):
        app.register_error_handler(kind, _explain)
    app.wsgi_app = DispatcherMiddleware(Forbidden(_NO_TOKEN), {f"/{token}": app.wsgi_app})  # type: ignore[method-assign]
    return app


def _refuse_other_origins() -> None:
    if request.origin not in (None, request.host_url.rstrip("/")):
        abort(403, "Only seqsim's own pages may ask this.")


def _with_headers(response: Response) -> Response:
    response.headers.update(_HEADERS)
    return response


def _explain(error: Exception) -> HTTPException | tuple[str, int]:
    code = error.code or 400 if isinstance(error, HTTPException) else 400
    if isinstance(error, HTTPException) and code != 404:
        return error  # A page of ours would tell a stranger the token.
    words = "There is nothing at this address." if code == 404 else str(error)
    return page("problem", title="That did not work", problem=words), code


def _listening(host: str, port: int) -> socket.socket:
    if port not in range(2**16):
        raise InputError(f"--port must be from 0 to 65535, not {port}.")
    try:
        return socket.create_server((host, port))
    except OSError as error:
        why = os.strerror(error.errno or 0)
        raise InputError(f"Port {port} cannot be used: {why}. Give another --port, or 0.") from None


def _address_on_network() -> str:
    """Connecting such a socket only chooses a route. Nothing is sent."""
    with suppress(OSError), socket.socket(type=socket.SOCK_DGRAM) as probe:
        probe.connect(("192.0.2.1", 9))
        return str(probe.getsockname()[0])
    raise InputError("This computer is on no network. Join your phone's, or leave out --lan.")
