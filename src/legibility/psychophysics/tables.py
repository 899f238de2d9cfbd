"""People's data from files: confusion matrices, trial lists, and square tables of ratings."""

import math
import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from legibility.arrays import Floats
from legibility.errors import InputError
from legibility.files import StrPath
from legibility.spreadsheets import Row, as_number, read_rows

MAX_LABELS = 500
_TOTALS = {"total", "totals", "sum", "grand total", "n trials"}
_UNRATED = {"na", "n/a", "#n/a", "nan", "-", "–", "—"}
_COUNTS = "count", "counts", "freq", "frequency", "n"
_TRIAL_COLUMNS = {
    "presented": {"presented", "stimulus", "shown", "target", "letter", "symbol"},
    "response": {"response", "reported", "answer", "responded"},
}


@dataclass(frozen=True)
class SymbolTable:
    """A square table. In confusions, rows are the symbol presented."""

    path: str
    symbols: tuple[str, ...]
    values: Floats
    row_numbers: tuple[int, ...]
    """Where each symbol first stands in the file."""

    @property
    def name(self) -> str:
        return Path(self.path).stem

    def refuse(self, symbol: str, cause: str) -> InputError:
        number = self.row_numbers[self.symbols.index(symbol)]
        return InputError(f"{self.path}, row {number} ({symbol!r}): {cause}")

    def ordered(self, symbols: Sequence[str]) -> Floats:
        index = [self.symbols.index(symbol) for symbol in symbols]
        return self.values[np.ix_(index, index)]


def read_confusions(path: StrPath) -> SymbolTable:
    """One observer's matrix of counts or proportions, or list of trials."""
    rows = read_rows(path)
    records = named_columns(rows, _TRIAL_COLUMNS, optional=(*_COUNTS, "phase"))
    table = _square(str(path), rows, True) if records is None else _tally(str(path), records)
    for symbol, row in zip(table.symbols, table.values, strict=True):
        if row.min() < 0:
            raise table.refuse(symbol, f"{row.min():g} is negative")
        if not row.any():
            raise table.refuse(symbol, "it has no responses")
    across, down = table.values.sum(1), table.values.sum(0)
    for whole in 1, 100:
        if np.allclose(down, whole, rtol=0.02) and not np.allclose(across, whole, rtol=0.05):
            raise InputError(f"{path}: its columns sum to {whole}; rows must be the symbol shown")
    return table


def read_ratings(path: StrPath) -> SymbolTable:
    """Ratings of pairs, in either triangle or both. A pair with none is NaN."""
    table = _square(str(path), read_rows(path), confusions=False)
    values = table.values
    filled = np.where(np.isnan(values), values.T, values)
    return SymbolTable(table.path, table.symbols, (filled + filled.T) / 2, table.row_numbers)


Record = tuple[int, dict[str, str]]


def named_columns(
    rows: list[Row], required: Mapping[str, set[str]], optional: Sequence[str] = ()
) -> list[Record] | None:
    """The rows under a header that has all these columns, each by any of its names."""
    for start, header in enumerate(rows[:30]):
        words = [re.sub(r"[\W_]+", "", cell.casefold()) for cell in header.cells]
        columns = {name: words.index(name) for name in optional if name in words}
        for name, spellings in required.items():
            ranked = sorted((word != name, i) for i, word in enumerate(words) if word in spellings)
            if ranked:
                columns[name] = ranked[0][1]
        if required.keys() <= columns.keys():
            body = [row for row in rows[start + 1 :] if row.cells != header.cells]
            while body and len(body[-1].cells) == 1 and _is_note(body[-1].cells[0]):
                body.pop()
            return [
                (row.number, {n: "".join(row.cells[i : i + 1]) for n, i in columns.items()})
                for row in body
            ]
    return None


def number_at(path: str, row: int, cell: str) -> float:
    try:
        return as_number(cell)
    except ValueError as error:
        raise InputError(f"{path}, row {row}: it has {error}") from None


def _is_note(cell: str) -> bool:
    return " " in cell or cell.casefold() in _TOTALS


def _spellings(symbols: Sequence[str]) -> dict[str, int]:
    """Each symbol's place; also under its other case, where that isn't a symbol itself."""
    other = {form: i for i, s in enumerate(symbols) for form in (s.lower(), s.upper(), s.title())}
    return other | {symbol: i for i, symbol in enumerate(symbols)}


def _check_count(path: str, count: int) -> None:
    if not 2 <= count <= MAX_LABELS:
        raise InputError(f"{path} must have 2 to {MAX_LABELS} symbols; it has {count}")


def _tally(path: str, records: list[Record]) -> SymbolTable:
    records = [r for r in records if r[1].get("phase", "").casefold() != "threshold"]
    if not records:
        raise InputError(f"{path} has no trials, apart from any of a threshold phase")
    # Where no pair comes twice the rows are tallies. Elsewhere `freq` or `n` means something else.
    tallied = len({(r["presented"], r["response"]) for _, r in records}) == len(records)
    column = next(
        (name for name in _COUNTS[: None if tallied else 1] if name in records[0][1]), None
    )
    first: dict[str, int] = {}
    for number, record in records:
        if not record["presented"]:
            raise InputError(f"{path}, row {number}: the symbol presented is blank")
        first.setdefault(record["presented"], number)
    _check_count(path, len(first))
    if tallied and column is None and len(records) > len(first):
        raise InputError(f"{path} lists each pair once; head its column of counts `count`")
    symbols = sorted(first)
    place, counts = _spellings(symbols), np.zeros((len(symbols), len(symbols)))
    for number, record in records:
        if record["response"] not in place:
            raise InputError(
                f"{path}, row {number}: the response {record['response']!r} is never presented; "
                "correct or remove that row"
            )
        count = number_at(path, number, record[column]) if column else 1
        if count < 0:
            raise InputError(f"{path}, row {number}: {count:g} is negative")
        counts[place[record["presented"]], place[record["response"]]] += count
    return SymbolTable(path, tuple(symbols), counts, tuple(first[s] for s in symbols))


def _header(path: str, rows: list[Row]) -> int:
    """The row that best repeats the labels down the side. Titles may stand above it."""

    def repeats(i: int) -> int:
        side = {row.cells[0].casefold() for row in rows[i + 1 : i + 2 + MAX_LABELS]}
        return len(side & {cell.casefold() for cell in rows[i].cells if cell})

    best = max(range(min(len(rows), 30)), key=repeats)
    if repeats(best) < 2:
        raise InputError(
            f"{path} is neither a matrix with the same labels across and down, "
            "nor a trial list with `presented` and `response` columns"
        )
    return best


def _is_remarks(body: list[Row], column: int) -> bool:
    cells = [cell for row in body for cell in row.cells[column : column + 1] if cell]
    return bool(cells) and not any(re.fullmatch(r"[\d\W]+(e.\d+)?", cell) for cell in cells)


def _rating(cell: str) -> str:
    return "" if cell.casefold() in _UNRATED else cell


def _square(path: str, rows: list[Row], confusions: bool) -> SymbolTable:
    start = _header(path, rows)
    header, body = rows[start], rows[start + 1 :]
    while len(body) > 1 and _is_note(body[-1].cells[0]) and body[-1].cells[0] not in header.cells:
        body.pop()
    if not confusions:
        body = [row._replace(cells=[row.cells[0], *map(_rating, row.cells[1:])]) for row in body]
    labels = header.cells
    if len(labels) > 2 and _is_remarks(body, len(labels) - 1):
        labels = labels[:-1]
        body = [row._replace(cells=row.cells[: len(labels)]) for row in body]
    totalled = labels[-1].casefold() in _TOTALS
    if totalled and body[-1].cells[0] == labels[-1]:
        body.pop()
    symbols = [row.cells[0] for row in body]
    _check_count(path, len(symbols))
    place = _spellings(symbols)
    has_corner = labels[0] not in place or len(labels) - totalled > len(symbols)
    labels = labels[has_corner : len(labels) - totalled]

    table = SymbolTable(
        path, tuple(symbols), np.empty((len(body), len(body))), tuple(r.number for r in body)
    )
    for i, row in enumerate(body):
        if symbols.index(row.cells[0]) != i or not row.cells[0]:
            raise InputError(f"{path}, row {row.number}: the label is blank or repeated")
    columns = [place.get(label) for label in labels]
    for i, symbol in enumerate(symbols):
        if columns.count(i) != 1:
            raise table.refuse(symbol, f"{columns.count(i)} columns have this label, not one")
    if None in columns:
        raise InputError(
            f"{path}, row {header.number}: the column {labels[columns.index(None)]!r} has no row"
        )
    for i, row in enumerate(body):
        given = row.width - 1 if row.width <= len(labels) else len(row.cells) - 1 - totalled
        if given > len(labels) or (confusions and row.width <= len(labels)):
            raise table.refuse(symbols[i], f"it has {given} values for {len(labels)} columns")
        cells = [*row.cells[1:], *[""] * len(labels)][: len(labels)]
        values = [number_at(path, row.number, cell) if cell else math.nan for cell in cells]
        table.values[i, [place[label] for label in labels]] = values
    if confusions:
        _fill_blanks(table)
    return table


def _fill_blanks(table: SymbolTable) -> None:
    """Blanks are zeros where that is plainly the table's habit, as it is in a pivot table."""
    blank = np.isnan(table.values)
    habit = blank.any(1).sum() > 1 and not (table.values == 0).any() and not blank.diagonal().all()
    if blank.any() and not habit:
        i, j = np.argwhere(blank)[0]
        raise table.refuse(table.symbols[i], f"it has no value for {table.symbols[j]!r}")
    table.values[blank] = 0
