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
    try:
        url = urlsplit(f"//[{text}]" if text.count(":") > 1 and "[" not in text else f"//{text}")
        if url.hostname and url.port != 0 and not url.path:
            return url.hostname, url.port
    except ValueError:
        pass
    raise argparse.ArgumentTypeError(f"write {text} as HOST or HOST:PORT")


def add_login(parser: argparse.ArgumentParser) -> None:
    group = parser.add_argument_group("server and login")
    add = group.add_argument
    add("--server", type=_address, default="localhost", metavar="HOST[:PORT]", help="localhost")
    add("--tls", action="store_true", help="use TLS, by default on port 9997, and no UDP")
    add("--ca", metavar="FILE", help="use TLS, and trust this PEM certificate")
    add("--no-udp", action="store_true", help="use TCP alone")
    add = group.add_mutually_exclusive_group().add_argument
    add("--guest", metavar="NAME", help="play as a guest, which is the default")
    add("--user", metavar="NAME", help="log in, with $GAMESRV_PASSWORD or a prompt")
    add("--register", metavar="NAME", help="create an account and log in, likewise")
    add("--jwt", action="store_true", help="log in with a site's token, from $GAMESRV_JWT")


def log_in(args: argparse.Namespace, usual_name: str) -> Client:
    try:
        tls = ssl.create_default_context(cafile=args.ca) if args.ca else args.tls
    except OSError as error:
        raise ClientError(f"Cannot use the certificate {args.ca}: {error}") from None
    account = args.user or args.register
    password = _password(account, twice=bool(args.register)) if account else ""
    if args.jwt and not os.environ.get("GAMESRV_JWT"):
        raise ClientError("No token: set GAMESRV_JWT")
    try:
        client = Client(*args.server, tls=tls, udp=not args.no_udp, drawings=True)
    except Disconnected as error:
        hint = "To start a server: twistd -n gamesrv. To use another: --server HOST[:PORT]"
        raise ClientError(f"{error}\n{hint}") from None
    try:
        if account:
            client.request("register" if args.register else "auth", account, password)
        elif args.jwt:
            client.request("login", os.environ["GAMESRV_JWT"])
        else:
            client.request("guest", args.guest or re.sub(r"[^\w.-]", "_", usual_name)[:32])
    except BaseException:
        client.close()
        raise
    return client


def _password(account: str, *, twice: bool) -> str:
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
