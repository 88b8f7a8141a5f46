import subprocess
import sys

import pytest

from tests.dsh.model import FakeModel
from tests.dsh.rig import Rig
from tests.dsh.scripted_kernel import ScriptedKernel


@pytest.fixture(scope="session")
def user_home(tmp_path_factory):
    """Shared by all tests, because DSH unpacks part of itself there at its first start."""
    return tmp_path_factory.mktemp("user")


@pytest.fixture(scope="session")
def archive(tmp_path_factory, pytestconfig):
    """The npm package, freshly packed."""
    folder = tmp_path_factory.mktemp("packed")
    script = pytestconfig.rootpath / "scripts" / "pack_plugin.py"
    subprocess.run([sys.executable, script, folder], check=True)
    return next(folder.glob("*.tgz"))


@pytest.fixture
def bare_rig(tmp_path, user_home):
    """A machine where Jiyi is not installed in DSH yet."""
    with FakeModel() as model:
        rig = Rig(tmp_path.resolve(), user_home, model)
        yield rig
        rig.stop_kernel()


@pytest.fixture
def rig(bare_rig):
    bare_rig.jiyi("install", "dsh", "--no-encoder")
    return bare_rig


@pytest.fixture
def kernel(rig):
    with ScriptedKernel(rig.home) as scripted:
        yield scripted
