"""Connections that the server opens itself: to Redis, and to the operator's site."""

import os
from ipaddress import ip_address
from typing import Any

import certifi
from OpenSSL import SSL, crypto
from service_identity import CertificateError, VerificationError
from service_identity.cryptography import verify_certificate_hostname, verify_certificate_ip_address
from twisted.internet.endpoints import HostnameEndpoint, wrapClientTLS
from twisted.internet.interfaces import IOpenSSLClientConnectionCreator, IStreamClientEndpoint
from zope.interface import implementer

from gamesrv.settings.urls import ascii_host


def client_endpoint(reactor: Any, host: str, port: int, *, is_tls: bool) -> IStreamClientEndpoint:
    """An endpoint for this host and port. Raises ValueError if no host can have that name.

    Make it once, at start-up, because for TLS it reads the trusted certificates from the disk.
    """
    host = ascii_host(host)
    endpoint = HostnameEndpoint(reactor, host, port)
    # Twisted refuses a name with an underscore, which the system resolves and containers often
    # have. It has no public way to allow one.
    endpoint._badHostname = False
    return wrapClientTLS(_VerifiedTls(host), endpoint) if is_tls else endpoint


@implementer(IOpenSSLClientConnectionCreator)
class _VerifiedTls:
    """TLS that needs a trusted certificate for one host.

    Twisted's `optionsForClientTLS` does the same, but it too refuses a name with an underscore.
    """

    def __init__(self, host: str) -> None:
        # No certificate has the dot that may end a fully qualified name.
        self._host = host.removesuffix(".")
        self._is_name = not _is_ip_address(host)
        self._context = SSL.Context(SSL.TLS_CLIENT_METHOD)
        self._context.set_min_proto_version(SSL.TLS1_2_VERSION)
        self._context.set_verify(SSL.VERIFY_PEER, self._accepts)
        _trust_roots(self._context)

    def clientConnectionForTLS(self, tlsProtocol: Any) -> SSL.Connection:
        connection = SSL.Connection(self._context)
        if self._is_name:
            connection.set_tlsext_host_name(self._host.encode("ascii"))
        return connection

    def _accepts(
        self, _: SSL.Connection, certificate: crypto.X509, error: int, depth: int, is_valid: int
    ) -> bool:
        """OpenSSL calls this for each certificate of the chain. The host's own has depth 0."""
        if not is_valid:
            return False
        if depth > 0:
            return True
        verify = verify_certificate_hostname if self._is_name else verify_certificate_ip_address
        try:
            verify(certificate.to_cryptography(), self._host)
        except (CertificateError, VerificationError):
            return False
        return True


def _trust_roots(context: SSL.Context) -> None:
    """Trust the authorities that the operator has named, or else the system's and certifi's."""
    context.set_default_verify_paths()
    is_named = os.environ.get("SSL_CERT_FILE") or os.environ.get("SSL_CERT_DIR")
    if not is_named:
        # OpenSSL finds no roots by itself on Windows, on most Macs and in small containers.
        context.load_verify_locations(certifi.where())


def _is_ip_address(host: str) -> bool:
    try:
        ip_address(host)
    except ValueError:
        return False
    return True
