"""`coursekit homework mark`: nbgrader's formgrader, and nothing else of Jupyter."""

from contextlib import chdir, closing
from pathlib import Path

from jupyter_server.serverapp import ServerApp
from nbgrader.server_extensions.formgrader import load_jupyter_server_extension
from tornado.web import ErrorHandler

from coursekit.grading.records import FOLDER, Records
from coursekit.grading.reports import write_reports

# nbgrader's own buttons would run code unconfined, or put the rubrics into feedback.
ACTIONS = r"/formgrader/api/.*/(autograde|assign|\w*release\w*|collect|generate_feedback)"
OFFLINE = "default-src 'self' 'unsafe-inline' 'unsafe-eval' data:; frame-ancestors 'self'"
SETTINGS = """\
# Written by `coursekit homework mark`, to outrank the settings of any other nbgrader course.
c.CourseDirectory.root = c.Exchange.root = __import__("os").getcwd()
c.CourseDirectory.db_url = "sqlite:///gradebook.db"
"""


class Formgrader(ServerApp):
    """A Jupyter server that can start no kernel or terminal."""

    default_services = ("auth", "security")  # type: ignore[assignment]

    def find_server_extensions(self) -> None:
        """Load none of those installed."""

    def init_webapp(self) -> None:
        self.tornado_settings = {"headers": {"Content-Security-Policy": OFFLINE}}
        self.identity_provider.cookie_options["path"] = "/"  # nbgrader's pages would leave it out
        super().init_webapp()
        self.web_app.add_handlers(".*$", [(ACTIONS, ErrorHandler, {"status_code": 403})])
        load_jupyter_server_extension(self)
        exporter = self.web_app.settings["nbgrader_exporter"]
        ours = str(Path(__file__).with_name("templates"))
        exporter.template_paths = [ours, *exporter.template_paths]


def mark(out: Path) -> str:
    """Serve the formgrader on this machine until Ctrl-C, and then bring the reports up to date."""
    if not (out / FOLDER / "points.json").exists():
        raise ValueError(f"{out} holds no grading. Give the --out of `coursekit homework grade`.")
    with closing(Records(out)) as records, chdir(records.folder):
        Path("nbgrader_config.py").write_text(SETTINGS, encoding="utf-8")
        options = {
            "ip": "127.0.0.1",
            "root_dir": records.folder,
            "default_url": f"/formgrader/gradebook/{records.assignment}/{records.assignment}",
            "open_browser": True,
            "allow_root": True,
            "answer_yes": True,
            "log_level": "ERROR",
        }
        print("Marks are saved as you give them. Press Ctrl-C here when you are done.", flush=True)
        Formgrader.launch_instance([f"--ServerApp.{key}={value}" for key, value in options.items()])
        return write_reports(records)
