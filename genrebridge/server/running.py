"""Listening on a socket until the process is told to stop."""

import gc
import socket
import sys
from collections.abc import Callable
from contextlib import suppress

import uvicorn
from uvicorn.protocols.http.httptools_impl import HttpToolsProtocol

from genrebridge.bridge import Bridge
from genrebridge.errors import InputError
from genrebridge.files import PathLike
from genrebridge.server.app import create_app
from genrebridge.server.settings import MAX_HEAD_BYTES, Access, QueryLimits


def serve(
    bridge: Bridge,
    decisions: PathLike,
    *,
    port: int = 8000,
    access: Access | None = None,
    limits: QueryLimits | None = None,
    on_ready: Callable[[str], object] | None = None,
) -> None:
    """Serve until interrupted. `on_ready` gets the address. With port 0, the system picks a free one."""
    access = access or Access()
    app = create_app(bridge, decisions, access=access, limits=limits)
    config = uvicorn.Config(
        app,
        http=_CappedProtocol,
        ws="none",
        log_config=None,
        access_log=False,
        proxy_headers=bool(access.hosts),
        server_header=False,
        timeout_graceful_shutdown=2,
    )
    with _listening(access.host, port) as listener, suppress(KeyboardInterrupt):
        gc.freeze()  # the collector need not walk the bridge during a request
        sys.setswitchinterval(0.001)  # nor need a quick request wait long for a slow one's thread
        if on_ready:
            host = f"[{access.host}]" if ":" in access.host else access.host
            on_ready(f"http://{host}:{listener.getsockname()[1]}/")
        uvicorn.Server(config).run([listener])


def _listening(host: str, port: int) -> socket.socket:
    try:
        family = socket.AF_INET6 if ":" in host else socket.AF_INET
        listener = socket.create_server((host, port), family=family, backlog=1024)
    except OSError as error:
        cause = str(error.strerror).partition(" (")[0].lower()
        raise InputError(f"cannot listen on {host}, port {port}: {cause}", [host, port]) from error
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener


class _CappedProtocol(HttpToolsProtocol):
    """uvicorn's fast parser keeps headers of any size. This one does not."""

    _head_bytes = 0
    _in_head = True

    def data_received(self, data: bytes | memoryview) -> None:
        room = MAX_HEAD_BYTES - self._head_bytes
        if self._in_head and len(data) > room:
            if not room:
                return self.send_400_response("The request's line and headers are too large.")
            self.data_received(data[:room])
            if not self.transport.is_closing():
                self.data_received(data[room:])
            return None
        self._head_bytes += len(data) if self._in_head else 0
        return super().data_received(data)

    def on_headers_complete(self) -> None:
        self._head_bytes, self._in_head = 0, False
        super().on_headers_complete()

    def on_message_complete(self) -> None:
        self._in_head = True
        super().on_message_complete()
