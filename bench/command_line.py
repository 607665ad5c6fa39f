"""What the commands here share: their common flags, and how they end."""

from __future__ import annotations

import argparse
import sys
from collections.abc import Callable
from pathlib import Path
from typing import NoReturn

from commands import Failure
from runner import LINDY, VALIDATING_LINDY


def new_parser(description: str | None, epilog: str | None = None) -> argparse.ArgumentParser:
    """The texts keep their layout."""
    return argparse.ArgumentParser(description=description, epilog=epilog,
                                   formatter_class=argparse.RawDescriptionHelpFormatter)


def add_backend(parser: argparse.ArgumentParser, default: str = VALIDATING_LINDY) -> None:
    parser.add_argument("--backend", default=default,
                        help=f"an llc-style command, with any flags (default: {default.replace(LINDY, 'build/lindy')})")


def positive(text: str) -> int:
    if int(text) < 1:
        raise argparse.ArgumentTypeError("must be at least 1")
    return int(text)


def exit_with(main: Callable[[], int], *other_errors: type[Exception]) -> NoReturn:
    """Exits with main's status. A Failure, or one of the other errors, gives a line of text and status 1."""
    errors: tuple[type[Exception], ...] = (Failure, *other_errors)
    try:
        sys.exit(main())
    except errors as error:
        sys.exit(f"{Path(sys.argv[0]).name}: error: {error}")
