"""The server's certificate."""

from collections.abc import Callable
from pathlib import Path
from typing import Any, TypeVar

from cryptography import x509
from cryptography.hazmat.primitives.serialization import load_pem_private_key
from OpenSSL import SSL
from twisted.internet.ssl import CertificateOptions

from gamesrv.net.sockets import CannotListen

T = TypeVar("T")


def load_certificate(certificate: str, key: str | None) -> CertificateOptions:
    """Read a certificate chain and its key. With no file for the key, it is in the chain's file."""
    key = key or certificate
    chain: Any = _read(certificate, "a PEM certificate", x509.load_pem_x509_certificates)
    private: Any = _read(
        key, "a PEM key without a passphrase", lambda pem: load_pem_private_key(pem, None)
    )
    if private.public_key() != chain[0].public_key():
        raise CannotListen(f"{key} is not the key of the first certificate in {certificate}")
    try:
        # Twisted hands these on to pyOpenSSL. Its annotations name the deprecated classes.
        options = CertificateOptions(private, chain[0], extraCertChain=chain[1:])
        options.getContext()
    except (TypeError, SSL.Error) as error:
        raise CannotListen(f"Cannot use the certificate {certificate}: {error}") from None
    return options


def _read(file: str, what: str, parse: Callable[[bytes], T]) -> T:
    """Read and parse a file. `what` says, for an error's message, what the file should hold."""
    try:
        return parse(Path(file).read_bytes())
    except OSError as error:
        raise CannotListen(f"Cannot read {file}: {error.strerror}") from None
    except (ValueError, TypeError):
        raise CannotListen(f"{file} does not hold {what}") from None
