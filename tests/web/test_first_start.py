import subprocess
import sys

from django.test import Client

from feedback.actions import first_administrator
from feedback.models import User
from tests.support.cast import PASSWORD
from tests.support.servers import MANAGE, product_environment

ACCOUNT = {"name": "Administrator", "username": "Admin", "password1": PASSWORD, "password2": PASSWORD}


def test_the_link_makes_one_administrator_once(db):
    link = f"/welcome/{first_administrator.token()}/"
    assert Client().post("/welcome/guess/", ACCOUNT).status_code == 404
    assert Client().post(link, ACCOUNT).url == "/"
    assert Client().post(link, ACCOUNT | {"username": "second"}).status_code == 404
    assert list(User.objects.values_list("username", "is_administrator")) == [("admin", True)]
    assert Client().post("/sign-in/", {"username": "ADMIN", "password": PASSWORD}).url == "/"


def test_each_installation_has_a_private_key_of_its_own(tmp_path):
    def key(name):
        script = "from feedback.secret_key import secret_key; print(secret_key())"
        return subprocess.check_output([sys.executable, "-c", script], env=product_environment(tmp_path / name))

    assert key("one") == key("one") != key("two")
    assert (tmp_path / "one" / "secret_key").stat().st_mode & 0o077 == 0


def test_the_web_process_imports_no_model_library(tmp_path):
    script = (
        "import sys, feedback.asgi, feedback.urls;"
        "print({'torch', 'transformers', 'ctranslate2', 'onnxruntime'} & set(sys.modules))"
    )
    environment = product_environment(tmp_path, DJANGO_SETTINGS_MODULE="feedback.settings")
    assert subprocess.check_output([sys.executable, "-c", script], env=environment, text=True) == "set()\n"


def test_no_migration_is_missing(tmp_path):
    result = subprocess.run([*MANAGE, "makemigrations", "--check"], env=product_environment(tmp_path), text=True)
    assert result.returncode == 0
