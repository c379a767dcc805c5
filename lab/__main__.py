"""The command line behind scripts/record."""

import argparse
import signal
import sys
import textwrap
from collections.abc import Callable, Iterable
from contextlib import closing, suppress
from functools import partial
from pathlib import Path

from lab.backends import Backends
from lab.case import Case, load_case
from lab.errors import RecordError
from lab.isolation import require_loopback_only
from lab.order.record import NEEDS as ORDER_NEEDS
from lab.order.record import record_order
from lab.record_case import judge_again, record_case
from lab.record_fix import load_fix, record_fix
from lab.round_trip.batch import round_trip_each
from lab.round_trip.triage import triage


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(prog="scripts/record", allow_abbrev=False)
    parser.add_argument("--needs", action="store_true", help=argparse.SUPPRESS)
    mode = parser.add_mutually_exclusive_group()
    mode.add_argument("--judge", action="store_true")
    mode.add_argument("--fix", action="store_true")
    mode.add_argument("--round-trip", action="store_true")
    mode.add_argument("--order", nargs=3, metavar=("FOLDER", "FIRST_SEED", "COUNT"))
    parser.add_argument("folders", metavar="FOLDER", nargs="*", type=lambda text: Path(text).resolve())
    options = parser.parse_args()
    if bool(options.order) == bool(options.folders):
        parser.error("give either folders or --order")
    if options.order and not all(word.isdecimal() for word in options.order[1:]):
        parser.error("FIRST_SEED and COUNT must be whole numbers")
    return options


def needs_of_folder(options: argparse.Namespace, folder: Path) -> list[str]:
    if options.round_trip:
        case = triage(folder)
        return case.needs() if isinstance(case, Case) else []
    return (load_fix(folder)[1] if options.fix else load_case(folder)).needs()


def needs(options: argparse.Namespace) -> list[str]:
    """The parts to install, while there is still a network."""
    parts = ORDER_NEEDS.copy() if options.order else []
    for folder in [] if options.judge else options.folders:
        with suppress(RecordError):  # Recording reports it, and goes on to the other folders.
            parts += needs_of_folder(options, folder)
    return list(dict.fromkeys(parts))


def attempt_each(folders: Iterable[Path], record: Callable[[Path], None]) -> int:
    failed = []
    for folder in folders:
        print(folder.name, flush=True)
        try:
            record(folder)
            print("  recorded", flush=True)
        except RecordError as error:
            failed.append(folder.name)
            message = "\n".join([str(error), *getattr(error, "__notes__", [])])
            print(f"  NOT RECORDED:\n{textwrap.indent(message, '    ')}", flush=True)
    if failed:
        print(f"error: not recorded: {' '.join(failed)}", file=sys.stderr)
    return 1 if failed else 0


def main() -> int:
    options = parse_arguments()
    if options.needs:
        print(*needs(options))
        return 0
    if options.judge:
        return attempt_each(options.folders, judge_again)
    require_loopback_only()
    if options.order:
        parent, first, count = options.order
        seeds = {
            Path(parent, f"extended-{seed}"): seed for seed in range(int(first), int(first) + int(count))
        }
        return attempt_each(seeds, lambda folder: record_order(folder, seeds[folder]))
    with closing(Backends()) as backends:
        if options.round_trip:
            return round_trip_each(options.folders, backends)
        return attempt_each(
            options.folders, partial(record_fix if options.fix else record_case, backends=backends)
        )


if __name__ == "__main__":
    # Unwinding is what stops the servers and removes the scratch folders.
    for number in (signal.SIGINT, signal.SIGTERM, signal.SIGHUP):
        signal.signal(number, lambda received, _: sys.exit(128 + received))
    try:
        sys.exit(main())
    except RecordError as error:
        sys.exit(f"error: {error}")
