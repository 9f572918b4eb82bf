"""What JupyterHub runs, as the student and on Linux, in place of `coursekit lab`."""

from pathlib import Path

from coursekit.teaching.copies import copy_lessons
from coursekit.teaching.lab import use_course_settings

MOST_BYTES, MOST_THREADS = 2 * 2**30, 1000


def main() -> None:
    import resource

    from jupyterhub.singleuser import main as serve

    # One runaway cell must not take the machine from the whole class.
    resource.setrlimit(resource.RLIMIT_DATA, (MOST_BYTES, MOST_BYTES))
    resource.setrlimit(resource.RLIMIT_NPROC, (MOST_THREADS, MOST_THREADS))
    Path.home().chmod(0o700)
    folder = Path.home() / "my-course"
    notice_file = folder / "NEWER VERSIONS.txt"  # a student on a hub sees no terminal
    if notice := copy_lessons(folder):
        how = "That is File > Hub Control Panel > Stop My Server, and then Start My Server."
        notice_file.write_text(f"{notice}\n{how}\n", encoding="utf-8")
    else:
        notice_file.unlink(missing_ok=True)
    use_course_settings(folder)
    serve()


if __name__ == "__main__":
    main()
