import os
import subprocess
import sys
from pathlib import Path

import pytest

import jevplayer_fsm
from jevplayer_fsm.processes import APART


@pytest.mark.skipif(sys.platform == "win32", reason="Windows cannot be asked for a group")
def test_a_helper_is_outside_the_group_that_ctrl_c_hits():
    group = subprocess.check_output(
        [sys.executable, "-c", "print(__import__('os').getpgrp())"], **APART
    )
    assert int(group) != os.getpgrp()


def test_no_module_parts_from_ctrl_c_in_the_way_that_windows_ignores():
    sources = Path(jevplayer_fsm.__file__).parent.rglob("*.py")
    users = [path.name for path in sources if b"start_new_session" in path.read_bytes()]
    assert users == ["processes.py"]
