"""How a helper process is started, on any system."""

import subprocess
import sys
from typing import Any

APART: dict[str, Any]
"""Options for `Popen` that keep Ctrl-C from the child: the player stops it, in good order."""

if sys.platform == "win32":
    # A console of its own, hidden, also spares it Ctrl-Break and the closing of ours.
    APART = {"creationflags": subprocess.CREATE_NEW_PROCESS_GROUP | subprocess.CREATE_NO_WINDOW}
else:
    APART = {"start_new_session": True}
