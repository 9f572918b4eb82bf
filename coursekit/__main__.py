"""Lets `python -m coursekit` stand for `coursekit`."""

from coursekit.cli import main

if __name__ == "__main__":
    main()
