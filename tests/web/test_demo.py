import subprocess

from django.test import Client

from tests.support.servers import MANAGE, product_environment


def test_a_normal_installation_has_no_way_in(cast):
    client = Client(headers={"host": "localhost"})

    assert client.post("/demo/", {"role": "administrator"}).status_code == 404
    assert "Enter as" not in client.get("/", follow=True).text


def test_the_demos_settings_refuse_a_real_data_directory(tmp_path):
    environment = product_environment(tmp_path, DJANGO_SETTINGS_MODULE="feedback.demo.settings")
    result = subprocess.run([*MANAGE, "check"], env=environment, capture_output=True, text=True)

    assert result.returncode == 1 and "only through the `demo` command" in result.stderr
