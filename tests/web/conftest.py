import re
import subprocess

import pytest
from command import FEWEST


@pytest.fixture(scope="module")
def port():
    command = [*FEWEST, "serve", "--port", "0", "--memory", "400MB", "--time-limit", "20"]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as server:
        try:
            yield int(re.search(r"127.0.0.1:(\d+)", server.stderr.readline())[1])
        finally:
            server.kill()
