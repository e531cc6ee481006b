"""Where the web server can be reached, and the security settings that follow from that."""

import json
from dataclasses import asdict, dataclass, replace
from pathlib import Path
from typing import Any, Self
from urllib.parse import urlsplit

LOOPBACK = "127.0.0.1"
EVERYWHERE = {"0.0.0.0": LOOPBACK, "::": "::1"}  # With the address at which this computer then reaches it.
HTTPS_PORT = 443
HSTS_S = 180 * 24 * 3600
REMEMBERED_IN = "listening.json"


@dataclass(frozen=True)
class Exposure:
    host: str = LOOPBACK
    port: int = 8000
    cert: str = ""
    key: str = ""
    names: tuple[str, ...] = ()  # What the certificate is good for. The first is the one to hand out.
    has_local_authority: bool = False
    public_url: str = ""  # A reverse proxy's.

    @classmethod
    def recall(cls, data_dir: Path, public_url: str) -> Self:
        """As the server was last started, so that `doctor` and `check --deploy` judge what is really running."""
        try:
            saved = json.loads((data_dir / REMEMBERED_IN).read_bytes())
            last = cls(**saved | {"names": tuple(saved["names"])})
        except OSError, ValueError:
            last = cls()
        return replace(last, public_url=public_url or last.public_url)

    def remember(self, data_dir: Path) -> None:
        if self != self.recall(data_dir, ""):
            (data_dir / REMEMBERED_IN).write_text(json.dumps(asdict(self)))

    @property
    def is_secure(self) -> bool:
        return bool(self.cert or self.public_url)

    @property
    def own_host(self) -> str:
        return EVERYWHERE.get(self.host, self.host)

    @property
    def address(self) -> str:
        if self.public_url:
            return self.public_url
        if self.cert:
            return f"https://{_in_url(self.names[0])}" + ("" if self.port == HTTPS_PORT else f":{self.port}")
        return f"http://{_in_url(self.host)}:{self.port}"

    @property
    def trust_port(self) -> int:
        """Of plain HTTP, for devices that do not yet trust the local authority."""
        return 80 if self.port == HTTPS_PORT else self.port + 1

    @property
    def trust_address(self) -> str:
        return f"http://{_in_url(self.names[0])}:{self.trust_port}"

    def django_settings(self) -> dict[str, Any]:
        names = ["localhost", LOOPBACK, "::1", self.own_host, *self.names, urlsplit(self.public_url).hostname or ""]
        # HSTS binds every port of a name, so it is sent only where Recount has the name to itself.
        owns_name = self.is_secure and not self.has_local_authority and urlsplit(self.address).port is None
        return {
            "EXPOSURE": self,
            "ALLOWED_HOSTS": [_in_url(name).removeprefix("*") for name in dict.fromkeys(names) if name],
            "SESSION_COOKIE_SECURE": self.is_secure,
            "CSRF_COOKIE_SECURE": self.is_secure,
            "LANGUAGE_COOKIE_SECURE": self.is_secure,
            "SECURE_SSL_REDIRECT": self.is_secure,
            "SECURE_SSL_HOST": urlsplit(self.address).netloc if self.is_secure else None,
            "SECURE_REDIRECT_EXEMPT": ["^health/", *(["^trust/", "^static/"] if self.has_local_authority else [])],
            "SECURE_PROXY_SSL_HEADER": ("HTTP_X_FORWARDED_PROTO", "https") if self.public_url else None,
            "SECURE_HSTS_SECONDS": HSTS_S if owns_name else 0,
            # HSTS for subdomains (W005) and in browsers' built-in lists (W021) is for a domain's owner to choose.
            "SILENCED_SYSTEM_CHECKS": ["security.W005", "security.W021"] if owns_name else ["security.W004"],
        }


def _in_url(name: str) -> str:
    return f"[{name}]" if ":" in name else name
