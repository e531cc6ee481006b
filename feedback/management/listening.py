"""The options that say where to listen, which `serve` and `web` share."""

import socket
from argparse import ArgumentParser, ArgumentTypeError
from collections.abc import Mapping
from dataclasses import replace
from ipaddress import ip_address
from pathlib import Path
from typing import Any

import segno
from django.conf import settings
from django.core.management.base import OutputWrapper
from django.urls import reverse

from feedback import environment
from feedback.actions import first_administrator
from feedback.certificates import check_key, names_in, read_certificate
from feedback.exposure import EVERYWHERE, LOOPBACK, Exposure
from feedback.local_authority import LocalAuthority, is_private, private_addresses
from scoring.errors import InputError


def add_port_argument(parser: ArgumentParser) -> None:
    parser.add_argument("--port", type=_port, default=8000, help="the port to listen on (default: 8000)")


def add_listening_arguments(parser: ArgumentParser) -> None:
    add_port_argument(parser)
    parser.add_argument(
        "--host", type=_host, help="the address to listen on (default: this computer only; with --lan or --cert, all)"
    )
    https = parser.add_mutually_exclusive_group()
    https.add_argument("--lan", action="store_true", help="serve the local network over HTTPS, with its own authority")
    https.add_argument("--cert", type=Path, metavar="FILE", help="serve HTTPS with this certificate chain, in PEM")
    parser.add_argument("--key", type=Path, metavar="FILE", help="the certificate's private key, in PEM")


def listening_arguments(options: Mapping[str, Any]) -> list[str]:
    given = [f"--{name}={options[name]}" for name in ("port", "host", "cert", "key") if options.get(name)]
    return [*given, "--lan"] if options.get("lan") else given


def exposure_from(options: Mapping[str, Any]) -> Exposure:
    lan, cert, key = options.get("lan"), options.get("cert"), options.get("key")
    host = options.get("host") or ("0.0.0.0" if lan or cert else LOOPBACK)
    exposure = Exposure(host, options["port"], public_url=environment.public_url())
    if key and not cert:
        raise InputError("--key goes with --cert.")
    if lan:
        if host != "0.0.0.0" and not is_private(host):
            raise InputError(f"--lan serves only private IPv4 addresses. For {host}, use --cert and --key.")
        cert = LocalAuthority(settings.AUTHORITY_DIR).issue(private_addresses() if host in EVERYWHERE else [host])
    if cert:
        names = names_in(read_certificate(cert))
        check_key(cert, key or cert)
        paths = {"cert": str(cert.absolute()), "key": str((key or cert).absolute())}
        return replace(exposure, cert=paths["cert"], key=paths["key"], names=names, has_local_authority=bool(lan))
    if not exposure.public_url and not ip_address(host).is_loopback:
        raise InputError(
            "Other computers need HTTPS: without it browsers give no microphone, and passwords can be overheard. "
            "Use --lan for a classroom, --cert and --key, or RECOUNT_PUBLIC_URL behind a reverse proxy."
        )
    return exposure


def check_ports_are_free(exposure: Exposure) -> None:
    family = socket.AF_INET6 if ":" in exposure.host else socket.AF_INET
    for port in (exposure.port, exposure.trust_port) if exposure.has_local_authority else (exposure.port,):
        try:
            socket.create_server((exposure.host, port), family=family).close()
        except (OSError, OverflowError) as error:
            raise InputError(f"Cannot listen on port {port} ({error}). Choose another with --port.") from error


def announce(output: OutputWrapper, exposure: Exposure) -> None:
    if token := first_administrator.token():
        output.write("Recount is running. Open this one-time link to create the administrator:")
        output.write(exposure.address + reverse("first_administrator", args=[token]))
    else:
        output.write(f"Recount is running at {exposure.address}/")
    if exposure.has_local_authority:
        page = exposure.trust_address + reverse("trust")
        output.write(f"Each device, this one too, must first follow the steps at {page}")
        if output.isatty():
            segno.make_qr(page).terminal(compact=True)
        output.write(f"The certificate's SHA-256 fingerprint is {LocalAuthority(settings.AUTHORITY_DIR).fingerprint}")
        if ip_address(exposure.names[0]).is_loopback:
            output.write("No other device can reach this address. Join the classroom's network, then start again.")
    output.write("Press Ctrl-C to stop.")
    output.flush()


def _port(text: str) -> int:
    if not (text.isdecimal() and 0 < int(text) < 2**16):
        raise ArgumentTypeError("a port is a number from 1 to 65535")
    return int(text)


def _host(text: str) -> str:
    try:
        return LOOPBACK if text == "localhost" else str(ip_address(text))
    except ValueError:
        raise ArgumentTypeError("give an IP address, such as 0.0.0.0 for all of this computer's") from None
