import subprocess
import sys
import sysconfig
import urllib.request
from pathlib import Path

import pytest

from tests.support.servers import installation

ROOT = Path(__file__).parents[1]


@pytest.mark.models
def test_the_wheel_serves_outside_the_checkout(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    subprocess.run([sys.executable, "-m", "venv", "--without-pip", "venv"], check=True)
    # The dependencies are borrowed from this environment; Recount itself is not installed in it.
    [packages] = tmp_path.glob("venv/lib/*/site-packages")
    (packages / "borrowed.pth").write_text(sysconfig.get_path("purelib"))
    subprocess.run([sys.executable, "-m", "build", "--wheel", "--no-isolation", "--outdir=.", ROOT], check=True)
    subprocess.run(["venv/bin/python", "-m", "pip", "install", "--no-deps", *tmp_path.glob("*.whl")], check=True)

    with installation(tmp_path / "data", [tmp_path / "venv/bin/recount", "serve"]) as recount:
        assert b"Create account" in urllib.request.urlopen(recount.link).read()
        assert b"--accent" in urllib.request.urlopen(f"{recount.url}/static/css/site.css").read()
    assert list(packages.glob("scoring/keypoints/shipped/*.safetensors"))
