"""Settings shared by the tests, the docs' examples and the notebooks."""

import os

# Tests run side by side, one a core, so the linear algebra need not spread over the cores too.
os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
os.environ.setdefault("OMP_NUM_THREADS", "1")


def pytest_configure():
    import matplotlib

    matplotlib.use("agg")


def pytest_collectstart(collector):
    if hasattr(collector, "skip_compare"):  # a notebook: its progress lines depend on the machine
        collector.skip_compare += ("stderr",)
