import subprocess
import sys

SCRIPT = """
import sys, numpy
before = set(sys.modules)
import coursekit
added = {name for name in set(sys.modules) - before if name.split(".")[0] not in sys.stdlib_module_names}
print(*sorted({name for name in added if not name.startswith(("coursekit.methods", "numpy._typing"))}))
"""


def test_importing_the_package_loads_only_the_methods_and_numpy():
    run = subprocess.run([sys.executable, "-c", SCRIPT], capture_output=True, encoding="utf-8")
    assert set(run.stdout.split()) - {"numpy.typing"} == {"coursekit"}, run.stderr
