"""Run the benchmarks: Markdown goes to standard output, progress to standard error."""

import argparse
import os
import platform
import sys
from importlib import import_module
from importlib.metadata import version
from pathlib import Path

from benchmarks.harness import HEADER, LEGEND, Case, DisagreementError, Table, describe, measure

TOPICS = sorted({path.stem for path in Path(__file__).parent.glob("[a-z]*.py")} - {"harness"})


def run(topic: str, outside: Path | None) -> bool:
    """Print one topic's tables, and tell whether every result agreed with its peers'."""
    rows, tables, agreed = [], [], True
    for case in import_module(f"benchmarks.{topic}").cases(outside):
        if not isinstance(case, Case):
            tables.append(str(case))
            continue
        results = {}
        for size in case.sizes:
            print(f"{topic}: {case.name}, {size:,}", file=sys.stderr)
            try:
                results[size] = measure(case, size)
                rows.append(describe(case, size, results[size], results.get(size / 10)))
            except DisagreementError as error:
                rows.append([case.name, f"{size:,}", f"**{error}**", *[""] * (len(HEADER) - 3)])
                agreed = False
    timings = [Table(topic.replace("_", " ").capitalize(), HEADER, rows)] if rows else []
    print(*timings, *tables, sep="\n", end="\n\n", flush=True)
    return agreed


def main() -> int:
    """Run the topics named on the command line, or all of them."""
    parser = argparse.ArgumentParser(prog="python -m benchmarks", description=__doc__)
    parser.add_argument("topics", nargs="*", help=f"any of {', '.join(TOPICS)}; all by default")
    parser.add_argument("--outside", type=Path, metavar="FOLDER", help="others' data sets")
    args = parser.parse_args()
    if unknown := set(args.topics) - set(TOPICS):
        parser.error(f"there is no topic {min(unknown)!r}: choose from {', '.join(TOPICS)}")
    if args.outside and not args.outside.is_dir():
        parser.error(f"there is no folder {args.outside}")
    versions = ", ".join(f"{name} {version(name)}" for name in ("numpy", "scipy", "scikit-learn"))
    machine = f"{platform.system()} on {platform.machine()}, {os.cpu_count()} cores"
    print(f"{machine}, Python {platform.python_version()}, {versions}.\n\n{LEGEND}\n")
    agreed = [run(topic, args.outside) for topic in args.topics or TOPICS]
    return 0 if all(agreed) else 1


if __name__ == "__main__":
    sys.exit(main())
