"""JupyterHub for one class on one Linux machine. docs/hosting.md says how to run it."""

import os
import sys
from pathlib import Path

from traitlets.config import Config

c: Config = get_config()  # noqa: F821

# The checkout holds the solutions, in instructor/ and in its history.
checkout = Path(__file__).resolve().parents[2]
if all(folder.stat().st_mode & 0o011 for folder in [checkout, *checkout.parents]):
    sys.exit(f"Students could read the solutions. First run: chmod 700 {checkout}")
os.umask(0o077)  # for the hub's database, and for whatever students write

# Passwords must not cross the network in the clear, so an HTTPS proxy stands in front of this.
c.JupyterHub.bind_url = "http://127.0.0.1:8000"

# Each student is an account of this machine, with its own password, and runs as that account.
c.JupyterHub.authenticator_class = "pam"
c.PAMAuthenticator.allowed_groups = {"students"}
c.JupyterHub.spawner_class = "localprocess"
c.Spawner.cmd = [sys.executable, "-I", "-m", "coursekit.teaching.hosted"]
c.Spawner.disable_user_config = True
c.Spawner.http_timeout = 180  # a whole hall logs in within the same minute
c.Spawner.environment = {
    "PATH": f"{Path(sys.executable).parent}:/usr/local/bin:/usr/bin:/bin",
    "LANG": "C.UTF-8",
    "OMP_NUM_THREADS": "1",
    "OPENBLAS_NUM_THREADS": "1",
}
c.Spawner.args = [
    "--MappingKernelManager.transport_encryption=required",
    "--MappingKernelManager.cull_idle_timeout=1800",
    "--ServerApp.log_level=WARN",
    "--ServerApp.shutdown_no_activity_timeout=3600",
]
