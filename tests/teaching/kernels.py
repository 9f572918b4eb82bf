"""Fresh kernels, quickly: each is a real ipykernel in a new process, forked where the system can
from one that has imported the slow third-party libraries and nothing of the course."""

import multiprocessing
import os
from contextlib import contextmanager
from tempfile import TemporaryDirectory
from typing import NamedTuple

from ipykernel.kernelapp import IPKernelApp
from jupyter_client import BlockingKernelClient
from nbformat.v4 import output_from_msg

if "forkserver" in multiprocessing.get_all_start_methods():
    PROCESSES = multiprocessing.get_context("forkserver")
    PROCESSES.set_forkserver_preload(
        [
            "pytest",
            "ipykernel.ipkernel",
            "ipykernel.kernelapp",
            "ipykernel.debugger",
            "nbformat",
            "pandas",
            "matplotlib.pyplot",
            "matplotlib.backends.backend_agg",
            "sklearn.cluster",
            "sklearn.ensemble",
        ]
    )
else:
    PROCESSES = multiprocessing.get_context("spawn")


class Result(NamedTuple):
    outputs: list
    new_source: str | None  # what the kernel asked to have in the cell

    @property
    def errors(self):
        return [f"{out.ename}: {out.evalue}" for out in self.outputs if out.output_type == "error"]


def text_of(outputs):
    """Return what the outputs print and return, without pictures and widgets."""
    printed = [out.text for out in outputs if out.get("name") == "stdout"]
    returned = [out.data["text/plain"] for out in outputs if out.output_type == "execute_result"]
    return "".join(printed + returned)


@contextmanager
def fresh_kernel(folder):
    """Yield a function that runs a cell in a new kernel, started in `folder`."""
    with TemporaryDirectory() as home:
        client = BlockingKernelClient(connection_file=f"{home}/kernel.json")
        client.session.key = os.urandom(16).hex().encode()
        client.write_connection_file()
        kernel = PROCESSES.Process(target=_serve, args=(folder, home, client.connection_file))
        kernel.start()
        client.start_channels(hb=False)
        try:
            client.wait_for_ready(timeout=120)
            yield lambda code: _run(client, code)
        finally:
            client.stop_channels()
            kernel.kill()
            kernel.join()


def _serve(folder, home, connection_file):
    import matplotlib

    os.chdir(folder)
    os.environ["IPYTHONDIR"] = home
    matplotlib.rcParams["backend"] = "module://matplotlib_inline.backend_inline"  # as in Jupyter
    IPKernelApp.log_connection_info = lambda self: None
    IPKernelApp.launch_instance(
        ["-f", connection_file, "--log-level=ERROR", "--HistoryManager.hist_file=:memory:"]
    )


def _run(client, code):
    outputs = []

    def collect(message):
        if message["msg_type"] in ("stream", "display_data", "execute_result", "error"):
            outputs.append(output_from_msg(message))

    reply = client.execute_interactive(code, output_hook=collect, stop_on_error=False, timeout=300)
    sources = [note["text"] for note in reply["content"].get("payload", []) if note.get("replace")]
    return Result(outputs, sources[0] if sources else None)
