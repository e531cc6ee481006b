"""Reading a server's certificate."""

import ssl
from pathlib import Path
from typing import NoReturn

from cryptography import x509

from scoring.errors import InputError


def read_certificate(path: Path) -> x509.Certificate:
    try:
        return x509.load_pem_x509_certificate(path.read_bytes())
    except OSError as error:
        raise InputError(f"Cannot read {path}: {error.strerror}.") from error
    except ValueError as error:
        raise InputError(f"{path} is not a certificate in PEM format.") from error


def names_in(certificate: x509.Certificate) -> tuple[str, ...]:
    """The names and addresses that browsers accept it for, with wildcards last."""
    try:
        listed = certificate.extensions.get_extension_for_class(x509.SubjectAlternativeName).value
        names = [str(name.value).lower() for name in listed if isinstance(name, x509.DNSName | x509.IPAddress)]
    except x509.ExtensionNotFound:
        names = []
    if not names:
        raise InputError("The certificate lists no subjectAltName, so browsers will refuse it. Ask for a new one.")
    return tuple(sorted(names, key=lambda name: name.startswith("*")))


def check_key(cert: Path, key: Path) -> None:
    def refuse_passphrase() -> NoReturn:
        raise InputError(f"{key} is locked with a passphrase. Save a copy without one: openssl pkey -in KEY -out COPY")

    try:
        ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER).load_cert_chain(cert, key, refuse_passphrase)
    except ssl.SSLError as error:
        raise InputError(f"{key} is not the private key of {cert}, in PEM format.") from error
    except OSError as error:
        raise InputError(f"Cannot read {key}: {error.strerror}.") from error
