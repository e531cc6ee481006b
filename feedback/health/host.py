"""This computer's models and web server."""

import socket
import ssl
from datetime import timedelta
from http import HTTPStatus
from http.client import HTTPConnection
from pathlib import Path
from urllib.parse import urlsplit

from django.conf import settings
from django.core import checks
from django.urls import reverse
from django.utils import timezone
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from feedback.certificates import check_key, read_certificate
from feedback.exposure import HTTPS_PORT, Exposure
from feedback.health.checkups import Checkup, Level, Outcome
from feedback.local_authority import private_addresses
from scoring.keypoints.weights import active_weights, detector_dir
from scoring.model_store import ModelSettings, derived_folder, models_dir, stored_folder

RENEW_WITHIN = timedelta(days=14)
PATIENCE_S = 5


def _models() -> Outcome:
    whisper, base = ModelSettings.from_environment().whisper_model, active_weights().design.base
    places = {
        whisper: [stored_folder(whisper), derived_folder(whisper, "ctranslate2-int8")],
        base: [stored_folder(base), detector_dir() / base],
    }
    if missing := [name for name, folders in places.items() if not any(map(_holds_model, folders))]:
        fix = _("Run “recount download_models”, or copy another computer’s models folder to %(folder)s.")
        summary = _("Not here: %(names)s.") % {"names": ", ".join(missing)}
        return Outcome(Level.PROBLEM, summary, fix % {"folder": models_dir()})
    return Outcome(Level.WELL, _("All in %(folder)s.") % {"folder": models_dir()})


def _holds_model(folder: Path) -> bool:
    return (folder / "config.json").exists() and any([*folder.glob("*.safetensors"), *folder.glob("model.bin")])


def _web() -> Outcome:
    exposure: Exposure = settings.EXPOSURE
    connection = HTTPConnection("localhost", timeout=PATIENCE_S)
    connection.sock = socket.create_connection((exposure.own_host, exposure.port), PATIENCE_S)
    try:
        if exposure.cert:  # This asks only whether it answers. The certificate has a check-up of its own.
            context = ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT)
            context.check_hostname, context.verify_mode = False, ssl.CERT_NONE
            connection.sock = context.wrap_socket(connection.sock)
        connection.request("GET", reverse("alive"))
        if connection.getresponse().status != HTTPStatus.OK:
            raise ConnectionError(_("Another program is on port %(port)d.") % {"port": exposure.port})
    finally:
        connection.close()
    return Outcome(Level.WELL, _("Listening on port %(port)d.") % {"port": exposure.port})


def _https() -> Outcome:
    exposure: Exposure = settings.EXPOSURE
    if not exposure.is_secure:
        fix = _("For a classroom, start with --lan. For homework, see docs/https.md.")
        return Outcome(Level.WELL, _("Off, so only this computer can use Recount."), fix)
    if exposure.has_local_authority and exposure.names[0] not in [*private_addresses(), exposure.host]:
        return Outcome(Level.PROBLEM, _("This computer’s address has changed."), _("Restart Recount."))
    if exposure.cert:
        check_key(Path(exposure.cert), Path(exposure.key))
        ends_at = read_certificate(Path(exposure.cert)).not_valid_after_utc
        if (left := ends_at - timezone.now()) < RENEW_WITHIN:
            summary = _("The certificate’s last day is %(day)s.") % {"day": ends_at.date()}
            fix = _("Renew it, then restart Recount. With --lan, restarting is enough.")
            return Outcome(Level.WARNING if left > timedelta() else Level.PROBLEM, summary, fix)
    for warning in checks.run_checks(tags=[checks.Tags.security], include_deployment_checks=True):
        if not warning.is_silenced():
            fix = _("Set RECOUNT_SECRET_KEY to 50 or more random characters.") if warning.id == "security.W009" else ""
            return Outcome(Level.WARNING, f"{warning.id}: {warning.msg}", fix)
    return Outcome(Level.WELL, _("On, at %(address)s.") % {"address": exposure.address})


def _proxy() -> Outcome:
    address = urlsplit(settings.EXPOSURE.public_url)
    with socket.create_connection((address.hostname, address.port or HTTPS_PORT), PATIENCE_S) as plain:
        ssl.create_default_context().wrap_socket(plain, server_hostname=address.hostname).close()
    return Outcome(Level.WELL, _("%(name)s has a valid certificate.") % {"name": address.hostname})


MODELS = Checkup(
    "models", gettext_lazy("Models"), _models, gettext_lazy("Delete detector/active to use the shipped weights.")
)
WEB = Checkup("web", gettext_lazy("Web server"), _web, gettext_lazy("Start “recount serve” or “recount web”."))
HTTPS = Checkup("https", "HTTPS", _https, gettext_lazy("Start again with the right --cert and --key."))
PROXY = Checkup(
    "proxy",
    gettext_lazy("Proxy"),
    _proxy,
    gettext_lazy("Check that the proxy is running, and that the name in RECOUNT_PUBLIC_URL points at it."),
)
