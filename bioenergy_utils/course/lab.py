"""Starting JupyterLab with the settings that the course needs."""

import os
import sysconfig
from pathlib import Path

from .._files import START
from .saving import drop_live_widgets

_LARGEST_MESSAGE = 500_000_000  # bytes; the form refuses a smaller upload than this in words
# No news prompt over the controls, and the glossary opens as a page. A user's own settings win.
_DEFAULT_SETTINGS = Path(__file__).with_name("lab_settings")


def open_lab(folder: Path, options: list[str]) -> None:
    """Serve `folder` in JupyterLab, on the start notebook, with more `options` for JupyterLab."""
    from jupyterlab.labapp import LabApp

    # The course's matrices are small, and a second BLAS thread only slows them down.
    os.environ.setdefault("OMP_NUM_THREADS", "1")
    # So that a terminal inside JupyterLab finds `bioenergy`, even if no environment is active.
    os.environ["PATH"] = os.pathsep.join([sysconfig.get_path("scripts"), os.getenv("PATH", "")])
    hook = f"{drop_live_widgets.__module__}.{drop_live_widgets.__name__}"
    os.chdir(folder)
    LabApp.launch_instance(
        [
            f"--ServerApp.root_dir={Path.cwd()}",
            f"--LabApp.default_url=/lab/tree/{START}",
            f"--LabApp.app_settings_dir={_DEFAULT_SETTINGS}",
            f"--ContentsManager.pre_save_hook={hook}",
            # An upload is one message, and the default limit of 10 MiB would drop it in silence.
            f"--ServerApp.tornado_settings={{'websocket_max_message_size': {_LARGEST_MESSAGE}}}",
            "--ServerApp.allow_root=True",  # containers have no other user
            *options,
        ]
    )
