"""Options that several commands take, and the delivery of a result."""

import dataclasses
import sys
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated, Any

from cyclopts import Parameter

from legibility.report import output
from legibility.studies.options import Options
from legibility.studies.result import Result


@dataclass(frozen=True, kw_only=True)
class Outputs:
    json: bool = False
    """Print the whole result as JSON, and nothing else."""
    html: Path | None = None
    """Write a self-contained report."""
    csv: Path | None = None
    """Write the main table."""

    def deliver(self, result: Result, usual_page: str | None = None) -> None:
        """Print first, so that a path that can't be written loses nothing.

        `usual_page` is written when no other output was asked for.
        """
        if self.json:
            print(output.to_json(result))
        else:
            print(output.summary(result, styled=sys.stdout.isatty()), end="")
        page = self.html or (None if self.json or self.csv else usual_page)
        for path, write in (page, output.to_html), (self.csv, output.to_csv):
            if path is not None:
                write(result, path)
                print(f"Wrote {path}", file=sys.stderr)


Conditions = Annotated[Options, Parameter(name="*", group="Conditions", allow_leading_hyphen=True)]
Delivery = Annotated[Outputs, Parameter(name="*", group="Output")]
USUAL = Options()
PRINTED = Outputs()


def keywords(options: Options) -> dict[str, Any]:
    """The options that differ from their defaults."""
    usual = dataclasses.asdict(USUAL)
    return {name: v for name, v in dataclasses.asdict(options).items() if v != usual[name]}
