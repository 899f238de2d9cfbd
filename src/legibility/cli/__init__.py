"""Parse the command line, call one study, and hand its result to a report."""

import io
import sys
from collections.abc import Sequence

from cyclopts import App, CycloptsError, Parameter

from legibility.errors import InputError
from legibility.version import __version__

app = App(
    name="legibility",
    help="Will people tell these characters apart, in this font, at this size and distance?",
    version=__version__,
    default_parameter=Parameter(negative=()),
    help_format="plaintext",
    result_action="return_value",
)
for _name in "analyze", "compare", "tune", "alphabet", "check":
    app.command(f"legibility.cli.fonts:{_name}", name=_name)
app.command("legibility.cli.papers:reproduce", name="reproduce")
app.command("legibility.cli.papers:validate", name="validate")
app.command("legibility.cli.reader:reader", name="reader")
app.command("legibility.cli.survey:survey", name="survey")


def run(arguments: Sequence[str] | None = None) -> int:
    """The exit status: 0 for success, 1 for a failed check, 2 for bad input."""
    try:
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
    sys.exit(run())
