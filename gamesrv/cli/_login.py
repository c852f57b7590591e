"""How `play` and `bot` reach a server and log in."""

import argparse
import getpass
import os
import re
import ssl
import sys
from urllib.parse import urlsplit

from gamesrv.client import Client, ClientError, Disconnected


def _address(text: str) -> tuple[str, int | None]:
    """Reads HOST or HOST:PORT."""
    is_bare_ipv6 = text.count(":") > 1 and "[" not in text
    try:
        url = urlsplit(f"//[{text}]" if is_bare_ipv6 else f"//{text}")
        if url.hostname and url.port != 0 and not url.path:
            return url.hostname, url.port
    except ValueError:
        pass
    raise argparse.ArgumentTypeError(f"write {text} as HOST or HOST:PORT")


def add_login(parser: argparse.ArgumentParser) -> None:
    group = parser.add_argument_group("server and login")
    group.add_argument(
        "--server",
        type=_address,
        default="localhost",
        metavar="HOST[:PORT]",
        help="localhost by default",
    )
    group.add_argument(
        "--tls", action="store_true", help="use TLS, by default on port 9997, and no UDP"
    )
    group.add_argument("--ca", metavar="FILE", help="use TLS, and trust this PEM certificate")
    group.add_argument("--no-udp", action="store_true", help="use TCP alone")
    who = group.add_mutually_exclusive_group()
    who.add_argument("--guest", metavar="NAME", help="play as a guest, which is the default")
    who.add_argument("--user", metavar="NAME", help="log in, with $GAMESRV_PASSWORD or a prompt")
    who.add_argument("--register", metavar="NAME", help="create an account and log in, likewise")
    who.add_argument(
        "--jwt", action="store_true", help="log in with a site's token, from $GAMESRV_JWT"
    )


def log_in(args: argparse.Namespace, usual_name: str) -> Client:
    """Connects and logs in as the arguments say. A guest is called `usual_name` by default."""
    try:
        tls = ssl.create_default_context(cafile=args.ca) if args.ca else args.tls
    except OSError as error:
        raise ClientError(f"Cannot use the certificate {args.ca}: {error}") from None
    account = args.user or args.register
    password = _password(account, twice=bool(args.register)) if account else ""
    if args.jwt and not os.environ.get("GAMESRV_JWT"):
        raise ClientError("No token: set GAMESRV_JWT")
    host, port = args.server
    try:
        client = Client(host, port, tls=tls, udp=not args.no_udp, drawings=True)
    except Disconnected as error:
        hint = "To start a server: twistd -n gamesrv. To use another: --server HOST[:PORT]"
        raise ClientError(f"{error}\n{hint}") from None
    try:
        if account:
            client.request("register" if args.register else "auth", account, password)
        elif args.jwt:
            client.request("login", os.environ["GAMESRV_JWT"])
        else:
            allowed_name = re.sub(r"[^\w.-]", "_", usual_name)[:32]
            client.request("guest", args.guest or allowed_name)
    except BaseException:
        client.close()
        raise
    return client


def _password(account: str, *, twice: bool) -> str:
    """Takes the password from the environment, or else asks for it on a terminal."""
    if password := os.environ.get("GAMESRV_PASSWORD"):
        return password
    try:
        if sys.stdin.isatty():
            password = getpass.getpass(f"Password for {account}: ")
            if twice and password != getpass.getpass("Once more: "):
                raise ClientError("The passwords differ")
    except EOFError:
        password = ""
    if not password:
        raise ClientError("No password: set GAMESRV_PASSWORD, or type it at the prompt")
    return password


def world_password() -> str:
    return os.environ.get("GAMESRV_WORLD_PASSWORD", "")
