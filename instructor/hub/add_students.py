"""Give students accounts: `python add_students.py NAME ...`, as root. Prints their passwords."""

import pwd
import re
import secrets
import subprocess
import sys
from collections.abc import Iterator, Sequence


def add_students(names: Sequence[str], group: str = "students") -> Iterator[tuple[str, str]]:
    """Yield each new account's name and password. An account that exists is left as it is."""
    for name in names:
        if not re.fullmatch(r"[a-z][a-z0-9_-]{0,31}", name):
            raise ValueError(f"{name!r} cannot name an account: use a-z, then a-z, 0-9, _ or -.")
    subprocess.run(["groupadd", "--force", group], check=True)
    taken = {account.pw_name for account in pwd.getpwall()}
    for name in dict.fromkeys(names):
        if name in taken:
            print(f"{name} exists already, and was left as it is.", file=sys.stderr)
            continue
        password = secrets.token_urlsafe(12)
        options = ["--create-home", "--key", "HOME_MODE=0700", "--shell", "/bin/bash"]
        subprocess.run(["useradd", *options, "--groups", group, name], check=True)
        subprocess.run(["chpasswd"], input=f"{name}:{password}".encode(), check=True)
        yield name, password


if __name__ == "__main__":
    try:
        for name, password in add_students(sys.argv[1:]):
            print(name, password, flush=True)
    except (ValueError, OSError, subprocess.CalledProcessError) as error:
        sys.exit(str(error))
