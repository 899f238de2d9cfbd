"""Parse the command line, call one study, and hand its result to a report."""

import gc
import io
import sys
from collections.abc import Sequence

from cyclopts import App, CycloptsError, Parameter

from legibility.errors import InputError
from legibility.files import protecting_inputs
from legibility.version import __version__

app = App(
    name="legibility",
    help="Will people tell these characters apart, in this font, at this size and distance?",
    version=__version__,
    default_parameter=Parameter(negative=()),
    help_format="plaintext",
    result_action="return_value",
)
# Each module loads only when one of its commands is run.
for _module, _names in {
    "fonts": ["analyze", "compare", "tune", "alphabet", "check"],
    "survey": ["survey"],
    "papers": ["validate", "reproduce"],
    "reader": ["reader"],
    "web": ["studio", "experiment"],
}.items():
    for _name in _names:
        app.command(f"legibility.cli.{_module}:{_name}", name=_name)


def run(arguments: Sequence[str] | None = None) -> int:
    """The exit status: 0 for success, 1 for a failed check, 2 for bad input."""
    try:
        with protecting_inputs():
            return int(app(arguments, exit_on_error=False, print_error=False) or 0)
    except (InputError, CycloptsError) as error:
        from legibility.report.terminal import printable

        print(f"legibility: {printable(' '.join(str(error).split()))}", file=sys.stderr)
        return 2
    except KeyboardInterrupt:
        return 130
    except BrokenPipeError:
        sys.stdout = io.StringIO()
        return 0


def main() -> None:
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="replace")
    # Collecting among the imports, while loading them and at exit, would cost a tenth of a run.
    gc.set_threshold(50_000)
    status = run()
    gc.freeze()
    sys.exit(status)
