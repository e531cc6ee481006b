pytest_plugins = ["tests.support.cast", "tests.support.browsers", "tests.support.servers", "tests.support.sizes"]
