"""Real servers and real handshakes. All traffic goes to this computer: the made-up name resolves to loopback."""

import json
import os
import re
import socket
import ssl
import subprocess
from contextlib import contextmanager
from pathlib import Path

import pytest
import requests
from cryptography import x509
from cryptography.hazmat.primitives.serialization import Encoding
from django.core.management import call_command
from playwright.sync_api import expect
from websockets.exceptions import InvalidStatus
from websockets.sync.client import connect

from feedback import local_authority
from feedback.exposure import Exposure
from feedback.local_authority import AUTHORITY_LIFE, LocalAuthority
from scoring.errors import InputError
from tests.support.cast import PASSWORD
from tests.support.doubles import SPOKEN_ANSWER
from tests.support.programs import eventually, free_port, program
from tests.support.servers import MANAGE, installation, product_environment

NAME = "recount.school.test"
ACCOUNT = {"name": "Administrator", "username": "admin", "password1": PASSWORD, "password2": PASSWORD}
CADDYFILE = Path(__file__).parents[2] / "deploy" / "Caddyfile"


@pytest.fixture(autouse=True)
def resolve_to_loopback(monkeypatch):
    real = socket.getaddrinfo
    monkeypatch.setattr(socket, "getaddrinfo", lambda host, *args, **kwargs: real("127.0.0.1", *args, **kwargs))


def is_listening(port):
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0


@contextmanager
def web(data_dir, *options, **settings):
    with installation(data_dir, [*MANAGE, "web", *options], **settings) as recount:
        recount.port = int(recount.url.rpartition(":")[2])
        eventually(lambda: is_listening(recount.port))
        yield recount


def browser_trusting(root):
    session = requests.Session()
    session.trust_env, session.verify = False, str(root)
    return session


def public_certificate(folder, name):
    """As a public authority would issue it. Returns the root, and the server's certificate with its key."""
    limits = x509.NameConstraints([x509.DNSName("test")], None)
    root = local_authority._certify("Test root", None, AUTHORITY_LIFE, limits)
    server = local_authority._certify(name, root, AUTHORITY_LIFE, x509.SubjectAlternativeName([x509.DNSName(name)]))
    (folder / "root.pem").write_bytes(root.certificate.public_bytes(Encoding.PEM))
    return folder / "root.pem", local_authority._save(folder / f"{name}.pem", server)


def assert_works_securely(link, root, data_dir):
    origin, browser = link.partition("/welcome/")[0], browser_trusting(root)

    def post(url, origin=origin, **fields):
        token = {"csrfmiddlewaretoken": browser.cookies["csrftoken"]}
        return browser.post(url, fields | token, headers={"Origin": origin})

    browser.get(link)
    assert post(link, "https://elsewhere.test", **ACCOUNT).status_code == 403
    assert post(link, **ACCOUNT).url == f"{origin}/"
    assert [cookie.secure for cookie in browser.cookies] == [True, True]
    assert browser.get(origin, headers={"Host": "elsewhere.test"}).status_code == 400
    start = re.search(r"/prompts/[-\w]+/start/", browser.get(f"{origin}/practise/").text)[0]
    address = post(origin + start).url.replace("https", "wss").replace("/attempts/", "/sockets/attempts/")
    options = {
        "ssl": ssl.create_default_context(cafile=root),
        "additional_headers": {"Cookie": f"sessionid={browser.cookies['sessionid']}"},
        "proxy": None,
        "open_timeout": 60,
    }
    with connect(address, origin=origin, **options) as connection:
        assert json.loads(connection.recv(60))["state"] == "recording"
    with pytest.raises(InvalidStatus):
        connect(address, origin="https://elsewhere.test", **options)
    subprocess.run(
        [*MANAGE, "check", "--deploy", "--fail-level=WARNING"], env=product_environment(data_dir), check=True
    )


def test_a_certificate_is_the_only_setting_needed(tmp_path):
    root, server = public_certificate(tmp_path, NAME)
    with web(tmp_path / "data", f"--cert={server}", f"--key={server}") as recount:
        assert recount.link.startswith(f"https://{NAME}:{recount.port}/welcome/")
        assert_works_securely(recount.link, root, tmp_path / "data")
        assert browser_trusting(root).get(f"https://{NAME}:{recount.port}/trust/").status_code == 404


def test_a_classroom_trusts_the_local_authority_over_plain_http_and_gets_nothing_else_there(tmp_path):
    with web(tmp_path / "data", "--lan", "--host=127.0.0.1") as recount:
        eventually(lambda: is_listening(recount.port + 1))
        plain, phone = f"http://127.0.0.1:{recount.port + 1}", browser_trusting(root := tmp_path / "recount.crt")
        assert LocalAuthority(tmp_path / "data" / "authority").fingerprint in phone.get(f"{plain}/trust/").text
        assert phone.get(f"{plain}/static/css/site.css", allow_redirects=False).status_code == 200
        root.write_bytes(phone.get(f"{plain}/trust/recount.crt").content)
        assert b"PRIVATE" not in root.read_bytes()
        sign_in = phone.get(f"{plain}/sign-in/")
        assert sign_in.url == f"https://127.0.0.1:{recount.port}/sign-in/"
        assert "Strict-Transport-Security" not in sign_in.headers, "It would lock other devices out of the plain page."
        assert_works_securely(recount.link, root, tmp_path / "data")
        env = product_environment(tmp_path / "data")
        report = subprocess.run([*MANAGE, "doctor", "--role=web"], env=env, capture_output=True, text=True).stdout
        assert re.findall(r"^Problem +(\w+)", report, re.MULTILINE) == ["Workers"]


@pytest.mark.parametrize(
    ("name", "is_accepted"),
    [("192.168.1.20", True), ("localhost", True), ("203.0.113.5", False), ("bank.test", False), ("nas.local", False)],
)
def test_a_stolen_local_authority_can_vouch_for_no_other_site(tmp_path, name, is_accepted):
    authority = LocalAuthority(tmp_path)
    authority.issue(["192.168.1.7"])
    fingerprint = authority.fingerprint
    assert authority.issue(["10.0.0.7"]).stat().st_mode & 0o077 == 0
    assert authority.fingerprint == fingerprint, "A new address must not need new trust."
    assert "PRIVATE" not in (tmp_path / "root.pem").read_text()
    issuer = local_authority._load(tmp_path / "issuer.pem")
    claim = x509.IPAddress(local_authority.ip_address(name)) if name[0].isdigit() else x509.DNSName(name)
    forged = local_authority._certify(
        "Forged", issuer, local_authority.SERVER_LIFE, x509.SubjectAlternativeName([claim])
    )
    server = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    server.load_cert_chain(local_authority._save(tmp_path / "forged.pem", forged, issuer.certificate))
    client = ssl.create_default_context(cafile=tmp_path / "root.pem")
    client.verify_flags |= ssl.VERIFY_X509_STRICT
    assert shakes_hands(client, server, name) == is_accepted


def shakes_hands(client, server, name):
    """In memory."""
    up, down = ssl.MemoryBIO(), ssl.MemoryBIO()
    ends = client.wrap_bio(down, up, server_hostname=name), server.wrap_bio(up, down, server_side=True)
    for end in ends:
        with pytest.raises(ssl.SSLWantReadError):
            end.do_handshake()
    try:
        ends[0].do_handshake()
    except ssl.SSLCertVerificationError as error:
        assert "permitted subtree" in error.verify_message
        return False
    return True


def test_what_cannot_be_served_safely_is_refused_with_its_cause(tmp_path):
    _, server = public_certificate(tmp_path, NAME)
    _, other = public_certificate(tmp_path, "other.test")
    for options, cause in [
        (["--host=0.0.0.0"], "need HTTPS"),
        ([f"--key={server}"], "goes with --cert"),
        ([f"--cert={server}", f"--key={other}"], "not the private key"),
        ([f"--cert={tmp_path / 'root.pem'}"], "no subjectAltName"),
        ([f"--cert={SPOKEN_ANSWER}"], "not a certificate"),
        ([f"--cert={tmp_path / 'absent'}"], "Cannot read"),
    ]:
        with pytest.raises(InputError, match=cause):
            call_command("web", *options)


def test_hsts_is_sent_only_where_recount_has_the_name_to_itself():
    def hsts_s(**fields):
        return Exposure(**fields).django_settings()["SECURE_HSTS_SECONDS"]

    assert hsts_s(public_url=f"https://{NAME}") and hsts_s(cert="c", names=(NAME,), port=443)
    assert not (hsts_s() or hsts_s(cert="c", names=(NAME,), port=8443))
    assert ".school.test" in Exposure(cert="c", names=("*.school.test",)).django_settings()["ALLOWED_HOSTS"]


@pytest.mark.browser
def test_a_browser_hands_in_an_answer_through_the_documented_proxy(tmp_path, launch_chromium, new_page):
    caddy, port = program("caddy"), free_port()
    with web(tmp_path / "data", RECOUNT_PUBLIC_URL=f"https://{NAME}:{port}") as recount:
        site = CADDYFILE.read_text().replace("recount.example.org", f"{NAME}:{port}").replace("8000", str(recount.port))
        offline = ["admin off", "local_certs", "skip_install_trust", "auto_https disable_redirects"]
        site = site.replace("\treverse_proxy", "\tbind 127.0.0.1\n\treverse_proxy")
        (tmp_path / "Caddyfile").write_text("\n".join(["{", *offline, "}", site]))
        env = {"PATH": os.environ["PATH"], "HOME": str(tmp_path)}
        with (
            subprocess.Popen([caddy, "run"], cwd=tmp_path, env=env) as proxy,
            launch_chromium([f"--host-resolver-rules=MAP {NAME} 127.0.0.1", "--no-proxy-server"]) as chromium,
        ):
            try:
                eventually(lambda: is_listening(port) and list(tmp_path.rglob(f"{NAME}.json")))
                page, frames = new_page(f"https://{NAME}:{port}", chromium, ignore_https_errors=True), []
                page.on("websocket", lambda socket: socket.on("framereceived", frames.append))
                page.goto(recount.link)
                for name, value in ACCOUNT.items():
                    page.fill(f"[name={name}]", value)
                page.get_by_role("button", name="Create account").click()
                page.get_by_role("button", name="Start").first.click()
                page.wait_for_url("**/attempts/*/")
                statuses = page.evaluate(
                    """async () => {
                        const { post } = await import("/static/js/server.js");
                        const take = `${location.pathname}takes/${crypto.randomUUID()}/`;
                        const chunk = await post(`${take}chunks/0/`, "sound");
                        return [chunk.status, (await post(`${take}stop/1/`)).status];
                    }"""
                )
                assert statuses == [204, 204]
                page.reload()
                expect(page.locator(".spinner")).to_be_visible()
                eventually(lambda: page.wait_for_timeout(50) or frames)
                assert json.loads(frames[0])["state"] == "queued"
                assert all(cookie["secure"] for cookie in page.context.cookies())
            finally:
                proxy.terminate()
