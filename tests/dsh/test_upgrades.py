"""The shell beside a kernel of another release."""

from jiyi import __version__
from tests.dsh.rig import TIMEOUT
from tests.kernel.releases import kernel_of


def test_the_shell_has_an_older_kernel_replaced_and_keeps_to_a_newer_one(rig):
    with kernel_of("0.1.9", rig.home) as older, rig.start() as dsh:
        dsh.conversation().say("the demo is in room 5B")
        assert older.wait(TIMEOUT) == 0
        assert rig.health()["version"] == __version__
        with kernel_of("0.10.0", rig.home) as newer:
            assert "room 5B" in dsh.conversation().say("Where is the demo?").recalled
            assert rig.kernel().pid == newer.pid
