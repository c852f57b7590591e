"""The server's certificate."""

from pathlib import Path

from cryptography import x509
from cryptography.hazmat.primitives.serialization import load_pem_private_key
from OpenSSL import SSL, crypto
from twisted.internet.ssl import CertificateOptions

from gamesrv.net.sockets import CannotListen


def load_certificate(certificate: str, key: str | None) -> CertificateOptions:
    try:
        chain = x509.load_pem_x509_certificates(Path(certificate).read_bytes())
        private = load_pem_private_key(Path(key or certificate).read_bytes(), None)
        own, *rest = (crypto.X509.from_cryptography(one) for one in chain)
        pkey = crypto.PKey.from_cryptography_key(private)  # type: ignore[arg-type]
        options = CertificateOptions(pkey, own, extraCertChain=rest)
        options.getContext()
    except (OSError, ValueError, TypeError, SSL.Error) as error:
        files = " and ".join(filter(None, [certificate, key]))
        raise CannotListen(f"Cannot use the certificate and key in {files}: {error}") from None
    return options
