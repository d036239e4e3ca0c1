"""The failures that the harness reports in one message, without a traceback."""
import sys
from collections.abc import Callable
from typing import NoReturn


class HarnessError(Exception):
    """Something is missing or wrong, and the message says what."""


class RunError(HarnessError):
    """One VM crashed, ran out of time or printed the wrong results."""


def note(message: str) -> None:
    """Tell of progress, apart from the results on standard output."""
    print(message, file=sys.stderr, flush=True)


def exit_with(main: Callable[[], int]) -> NoReturn:
    """Run a command's main function and end the process with its status."""
    try:
        sys.exit(main())
    except HarnessError as error:
        sys.exit(f"error: {error}")
