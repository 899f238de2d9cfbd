"""Parse the command line, call one study, and hand its result to a report."""

import gc
import io
import sys
from collections.abc import Sequence

from cyclopts import App, CycloptsError, Parameter, UnusedCliTokensError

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
for _path, _help in {
    "fonts:analyze": "How small a font can get, and which characters fail first.",
    "fonts:compare": "Rank fonts, or see whether an edit helped.",
    "fonts:tune": "Find the features and axis values that read best.",
    "fonts:alphabet": "Choose the least confusable characters for codes.",
    "fonts:check": "A gate for CI: limits, and regressions from a baseline.",
    "survey:survey": "Rank every face under a folder.",
    "papers:validate": "Score the models on human data.",
    "papers:reproduce": "Rerun one of the two papers.",
    "reader:reader": "Train Martin's reading network, and put questions to it.",
    "web:studio": "Work on fonts in the browser.",
    "web:experiment": "Measure a person's threshold and confusions.",
}.items():
    app.command(f"legibility.cli.{_path}", name=_path.partition(":")[2], help=_help)


def run(arguments: Sequence[str] | None = None) -> int:
    """The exit status: 0 for success, 1 for a failed check, 2 for bad input."""
    try:
        with protecting_inputs():
            return int(app(arguments, exit_on_error=False, print_error=False) or 0)
    except (InputError, CycloptsError) as error:
        from legibility.report.terminal import printable

        hint = " Put a name with spaces in quotes." * isinstance(error, UnusedCliTokensError)
        print(f"legibility: {printable(' '.join(str(error).split()))}{hint}", file=sys.stderr)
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
