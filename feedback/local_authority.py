"""A certificate authority for one classroom, which can vouch for nothing on the internet.

Not every device enforces the limits written in a root certificate, but all enforce an intermediate's. So the root
signs one limited intermediate, and its own key is never saved.
"""

import re
import secrets
import socket
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from ipaddress import ip_address, ip_network
from pathlib import Path

import psutil
from cryptography import x509
from cryptography.hazmat.primitives import hashes, serialization
from cryptography.hazmat.primitives.asymmetric import ec
from cryptography.hazmat.primitives.serialization import Encoding
from cryptography.x509.oid import ExtendedKeyUsageOID, NameOID
from filelock import FileLock

from feedback.certificates import read_certificate

PRIVATE_NETWORKS = [ip_network(name) for name in ("10.0.0.0/8", "172.16.0.0/12", "192.168.0.0/16", "127.0.0.0/8")]
AUTHORITY_LIFE = timedelta(days=10 * 365)
SERVER_LIFE = timedelta(days=397)  # Within what every browser accepts. Each start issues a new one.
CLOCK_ERROR = timedelta(days=1)
VIRTUAL_INTERFACES = ("docker", "br-", "virbr", "veth", "vmnet", "vbox", "tun", "utun", "wg")


@dataclass(frozen=True)
class Credentials:
    certificate: x509.Certificate
    key: ec.EllipticCurvePrivateKey


@dataclass(frozen=True)
class LocalAuthority:
    folder: Path

    @property
    def root(self) -> x509.Certificate:
        return read_certificate(self.folder / "root.pem")

    @property
    def fingerprint(self) -> str:
        return self.root.fingerprint(hashes.SHA256()).hex(" ").upper()

    def issue(self, addresses: Sequence[str]) -> Path:
        """A file with the server's certificate, its chain and its key. The authority is made on first use."""
        self.folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        with FileLock(self.folder / "lock"):
            if not (self.folder / "root.pem").exists():
                self._found()
            issuer = _load(self.folder / "issuer.pem")
            limits = issuer.certificate.extensions.get_extension_for_class(x509.NameConstraints).value
            own_names = [name for name in limits.permitted_subtrees or () if isinstance(name, x509.DNSName)]
            names = [*(x509.IPAddress(ip_address(address)) for address in addresses), *own_names]
            server = _certify("Recount server", issuer, SERVER_LIFE, x509.SubjectAlternativeName(names))
            return _save(self.folder / "server.pem", server, issuer.certificate)

    def _found(self) -> None:
        # Without a permitted name of each kind, every name of that kind would be permitted.
        computer = re.sub(r"[^a-z0-9]+", "-", socket.gethostname().lower().split(".")[0]).strip("-") or "recount"
        names = [x509.DNSName(f"{computer[:63]}.local"), x509.DNSName("localhost")]
        limits = x509.NameConstraints([*names, *map(x509.IPAddress, PRIVATE_NETWORKS)], None)
        label = f"Recount classroom {secrets.token_hex(2).upper()}"
        root = _certify(label, None, AUTHORITY_LIFE, limits)
        _save(self.folder / "issuer.pem", _certify(f"{label} issuer", root, AUTHORITY_LIFE, limits))
        (self.folder / "root.pem").write_bytes(root.certificate.public_bytes(Encoding.PEM))


def is_private(address: str) -> bool:
    return any(ip_address(address) in network for network in PRIVATE_NETWORKS)


def private_addresses() -> list[str]:
    """This computer's, with the likeliest to reach the classroom first and loopback last."""
    states = psutil.net_if_stats()
    found = [
        (ip_address(entry.address).is_loopback, interface.startswith(VIRTUAL_INTERFACES), entry.address)
        for interface, entries in psutil.net_if_addrs().items()
        for entry in entries
        if entry.family == socket.AF_INET and is_private(entry.address) and getattr(states.get(interface), "isup", True)
    ]
    return [address for *_, address in sorted(found)]


def _certify(
    name: str, issuer: Credentials | None, life: timedelta, scope: x509.NameConstraints | x509.SubjectAlternativeName
) -> Credentials:
    key, now = ec.generate_private_key(ec.SECP256R1()), datetime.now(UTC) - CLOCK_ERROR
    subject = x509.Name([x509.NameAttribute(NameOID.COMMON_NAME, name)])
    signing_key = issuer.key if issuer else key
    is_authority = isinstance(scope, x509.NameConstraints)
    usage = x509.KeyUsage(
        digital_signature=True,
        key_cert_sign=is_authority,
        crl_sign=is_authority,
        content_commitment=False,
        key_encipherment=False,
        data_encipherment=False,
        key_agreement=False,
        encipher_only=False,
        decipher_only=False,
    )
    builder = (
        x509.CertificateBuilder()
        .subject_name(subject)
        .issuer_name(issuer.certificate.subject if issuer else subject)
        .public_key(key.public_key())
        .serial_number(x509.random_serial_number())
        .not_valid_before(now)
        .not_valid_after(now + life)
        .add_extension(x509.BasicConstraints(is_authority, 0 if is_authority and issuer else None), critical=True)
        .add_extension(usage, critical=True)
        .add_extension(scope, critical=is_authority)
        .add_extension(x509.SubjectKeyIdentifier.from_public_key(key.public_key()), critical=False)
        .add_extension(x509.AuthorityKeyIdentifier.from_issuer_public_key(signing_key.public_key()), critical=False)
    )
    if issuer:
        builder = builder.add_extension(x509.ExtendedKeyUsage([ExtendedKeyUsageOID.SERVER_AUTH]), critical=False)
    return Credentials(builder.sign(signing_key, hashes.SHA256()), key)


def _save(path: Path, credentials: Credentials, *chain: x509.Certificate) -> Path:
    key = credentials.key.private_bytes(Encoding.PEM, serialization.PrivateFormat.PKCS8, serialization.NoEncryption())
    path.touch(mode=0o600)
    path.write_bytes(b"".join(each.public_bytes(Encoding.PEM) for each in (credentials.certificate, *chain)) + key)
    return path


def _load(path: Path) -> Credentials:
    key = serialization.load_pem_private_key(path.read_bytes(), None)
    assert isinstance(key, ec.EllipticCurvePrivateKey)
    return Credentials(read_certificate(path), key)
