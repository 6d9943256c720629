"""TLS session resumption, which neither httpx nor the `ssl` module does unasked."""

import ssl

import httpx


def resuming_context() -> ssl.SSLContext:
    """For one server. Each connection offers the session of the one before it."""
    latest: ssl.SSLObject | None = None

    class Connection(ssl.SSLObject):
        is_new = True

        def do_handshake(self) -> None:
            nonlocal latest
            # Asked only now, since TLS 1.3 sends its ticket after the handshake.
            if self.is_new and latest and (session := latest.session):
                self.session = session
            self.is_new = False
            super().do_handshake()  # raises until the server's part has arrived
            latest = self

    context = httpx.create_ssl_context()
    context.sslobject_class = Connection
    return context
