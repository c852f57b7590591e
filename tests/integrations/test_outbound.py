"""Which hosts the server reaches, and whose certificates it trusts. Every name means loopback."""

import datetime
import os
import socket
import ssl
import warnings
from ipaddress import ip_address
from unittest import mock

import certifi
from cryptography import x509
from cryptography.hazmat.primitives import hashes, serialization
from cryptography.hazmat.primitives.asymmetric import ec
from OpenSSL import SSL
from twisted.internet import reactor
from twisted.internet.address import IPv4Address
from twisted.internet.protocol import Factory, Protocol
from twisted.internet.task import deferLater
from twisted.internet.tcp import Client
from twisted.trial.unittest import TestCase

from gamesrv.cluster.bus import RedisAddress
from gamesrv.integrations.endpoint import RequestFailed
from gamesrv.integrations.http import HttpEndpoint
from gamesrv.net.tls import load_certificate
from tests.integrations.site import Site, reply
from tests.server.harness import temporary_folder
from tests.support.launch import HOST, PATIENCE

PEM = serialization.Encoding.PEM
KEY = ec.generate_private_key(ec.SECP256R1())


def certificate(subject, extension, days=1):
    """One that the authority called `root` has signed."""
    now = datetime.datetime.now(datetime.UTC)
    builder = x509.CertificateBuilder(
        x509.Name.from_rfc4514_string("CN=root"),
        x509.Name.from_rfc4514_string(f"CN={subject}"),
        KEY.public_key(),
        x509.random_serial_number(),
        now - datetime.timedelta(2),
        now + datetime.timedelta(days),
    )
    return builder.add_extension(extension, True).sign(KEY, hashes.SHA256()).public_bytes(PEM)


def for_names(*names):
    return x509.SubjectAlternativeName([x509.DNSName(name) for name in names])


class LoopbackResolver:
    def __init__(self):
        self.asked = []

    def resolveHostName(self, receiver, name, portNumber=0):
        self.asked.append(name)
        receiver.resolutionBegan(None)
        receiver.addressResolved(IPv4Address("TCP", HOST, portNumber))
        receiver.resolutionComplete()


class OutboundTests(TestCase):
    def setUp(self):
        self.resolver = LoopbackResolver()
        self.addCleanup(reactor.installNameResolver, reactor.installNameResolver(self.resolver))
        self.folder = temporary_folder(self)
        self.root = self.folder / "root.pem"
        self.root.write_bytes(certificate("root", x509.BasicConstraints(True, None)))
        self.enterContext(mock.patch.dict(os.environ, SSL_CERT_FILE=str(self.root)))

    async def tearDown(self):
        while any(isinstance(one, Client) for one in reactor.getReaders() + reactor.getWriters()):
            await deferLater(reactor, 0.01)

    def tls(self, extension, days=1):
        unlocked = serialization.PrivateFormat.PKCS8, serialization.NoEncryption()
        file = self.folder / "site.pem"
        file.write_bytes(certificate("site", extension, days) + KEY.private_bytes(PEM, *unlocked))
        context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
        context.load_cert_chain(file)
        return context

    async def get(self, host, tls=None, path=""):
        """The site answers with the host and the path that it was asked for."""

        def echo(to):
            reply(to, body=f"{to.headers['Host'].partition(':')[0]} {to.path}".encode())

        url = Site(self, echo, tls).url.replace(HOST, host) + path
        try:
            return (await HttpEndpoint(reactor, url, PATIENCE)(None, {})).decode()
        except RequestFailed as error:
            return str(error)

    async def test_a_host_may_have_an_underscore(self):
        self.assertEqual(await self.get("my_site"), "my_site /hush")
        self.assertEqual(self.resolver.asked, ["my_site"])

    async def test_so_may_one_with_tls_which_is_told_its_name(self):
        tls, told = self.tls(for_names("my_site")), []
        tls.sni_callback = lambda connection, name, context: told.append(name)
        self.assertEqual(await self.get("my_site", tls), "my_site /hush")
        self.assertEqual(told, ["my_site"])

    async def test_so_may_redis(self):
        with socket.create_server((HOST, 0)) as listener:
            address = RedisAddress.parse(reactor, f"redis://my_redis:{listener.getsockname()[1]}")
            connection = await address.endpoint.connect(Factory.forProtocol(Protocol))
            connection.transport.abortConnection()
        self.assertEqual(self.resolver.asked, ["my_redis"])

    async def test_a_url_may_be_in_any_script(self):
        answer = await self.get(
            "bücher.test", self.tls(for_names("xn--bcher-kva.test")), "/é?a=%20"
        )
        self.assertEqual(answer, "xn--bcher-kva.test /hush/%C3%A9?a=%20")

    async def test_a_certificate_must_be_valid_and_for_that_host(self):
        for host, tls in (
            ("my_site", self.tls(for_names("other_site"))),
            (HOST, self.tls(for_names("my_site"))),
            ("site", self.tls(x509.BasicConstraints(False, None))),
            ("my_site", self.tls(for_names("my_site"), days=-1)),
        ):
            self.assertEqual(await self.get(host, tls), "TLS failed")

    async def test_a_certificate_may_be_for_an_ip_address(self):
        tls = self.tls(x509.SubjectAlternativeName([x509.IPAddress(ip_address(HOST))]))
        self.assertEqual(await self.get(HOST, tls), f"{HOST} /hush")

    def test_the_servers_own_chain_loads_without_a_warning(self):
        self.tls(for_names("a.test"))
        file = self.folder / "site.pem"
        file.write_bytes(file.read_bytes() + self.root.read_bytes())
        with warnings.catch_warnings():
            warnings.simplefilter("error")
            self.assertEqual(len(load_certificate(str(file), None).extraCertChain), 1)

    async def test_a_system_without_roots_has_certifis(self):
        del os.environ["SSL_CERT_FILE"]
        os.environ.pop("SSL_CERT_DIR", None)
        self.patch(SSL.Context, "set_default_verify_paths", lambda _: None)
        tls = self.tls(for_names("a.test"))
        self.assertEqual(await self.get("a.test", tls), "TLS failed")
        self.patch(certifi, "where", lambda: str(self.root))
        self.assertEqual(await self.get("a.test", tls), "a.test /hush")

    async def test_named_authorities_are_the_only_ones(self):
        os.environ["SSL_CERT_FILE"] = certifi.where()
        self.patch(certifi, "where", lambda: str(self.root))
        self.assertEqual(await self.get("a.test", self.tls(for_names("a.test"))), "TLS failed")
