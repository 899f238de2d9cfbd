"""The report of `survey`."""

import math
from collections import Counter

from legibility.report import wording
from legibility.report.document import Block, Document, Ranking, Section, Table, Text
from legibility.report.saving import Rows
from legibility.studies.survey import Measurement, Survey, SurveyRow

_SIZES = "em_arcmin", "cap_height_arcmin", "x_height_arcmin", "em_pt", "relative_se"


def document(result: Survey) -> Document:
    failed = [row for row in result.rows if row.error]
    reasons = [(row.path, str(row.face), row.error or "") for row in failed]
    measured = (row.measurement for row in result.rows if row.measurement)
    notes = dict.fromkeys((found.name, note) for found in measured for note in found.notes)
    faces = len(result.rows) // len(result.conditions)
    outside = dict.fromkeys(x for condition in result.conditions for x in condition.extrapolation)
    rows: dict[int, list[SurveyRow]] = {number: [] for number in range(len(result.conditions))}
    for row in result.rows:
        rows[row.condition].append(row)
    return Document(
        f"{faces:,} faces in {result.folder}",
        f"{wording.counted(len(result.conditions), 'condition')}; "
        f"{wording.counted(len(failed), 'row')} could not be measured",
        [
            wording.cautions(outside),
            *(_ranking(result, number, part) for number, part in rows.items()),
            Section("* Notes", [Table(["Font", "Note"], list(notes), 5)] if notes else []),
            Section(
                "Not measured",
                [Table(["File", "Face", "Reason"], list(Counter(reasons)), 5)] if failed else [],
            ),
        ],
    )


def table(result: Survey) -> Rows:
    varied = list(result.conditions[0].varied)
    header = ["path", "face", "name", *varied, *(f"threshold_{name}" for name in _SIZES)]
    header += ["accuracy", "worst_a", "worst_b", "worst_confusion", "indistinguishable_pairs"]
    rows: list[list[object]] = [[*header, "error", "extrapolation", "notes", "sha256"]]
    for row in result.rows:
        found, condition = row.measurement, result.conditions[row.condition]
        figures: list[object] = [None] * (len(_SIZES) + 5)
        if found:
            figures = [getattr(found.threshold, name, None) for name in _SIZES]
            pair = found.worst_pair
            figures += [found.accuracy, pair.a, pair.b, pair.confusion, found.indistinguishable]
        rows.append(
            [
                *(row.path, row.face, found.name if found else None, *condition.varied.values()),
                *(*figures, row.error, "; ".join(condition.extrapolation)),
                *(" ".join(found.notes) if found else None, row.sha256),
            ]
        )
    return rows


def _cells(row: SurveyRow, found: Measurement) -> list[str]:
    size, pair = found.threshold, found.worst_pair
    figures = (size.x_height_arcmin, size.em_arcmin, size.em_pt) if size else (None,) * 3
    return [
        found.name + " *" * bool(found.notes),
        *("" if value is None else f"{value:.2f}" for value in figures),
        *([] if found.accuracy is None else [f"{100 * found.accuracy:.1f}"]),
        wording.pair(pair.a, pair.b),
        f"{100 * pair.confusion:.0f}",
        row.path,
    ]


def _ranking(result: Survey, number: int, rows: list[SurveyRow]) -> Section:
    def badness(entry: tuple[SurveyRow, Measurement]) -> tuple[float, float]:
        size = entry[1].threshold
        return (size.x_height_arcmin or math.inf, size.em_arcmin) if size else (math.inf, math.inf)

    ranked = sorted(((row, row.measurement) for row in rows if row.measurement), key=badness)
    condition = result.conditions[number]
    sized = condition.settings.size_mm is not None
    columns = ["Font", "x-height (′)", "Em (′)", "Em (pt)", *["Read right (%)"] * sized]
    columns += ["Worst pair", "Confused (%)", "File"]
    cells = [_cells(*entry) for entry in ranked]
    shown = [0, 1, *range(3, len(columns) - 2)]
    brief = Table([columns[i] for i in shown], [[row[i] for i in shown] for row in cells], 10)
    blocks: list[Block] = [
        Text("Threshold sizes: smaller is better. Choose a column's heading to sort by it."),
        Ranking(columns, cells, [found.specimen for _, found in ranked]),
    ]
    varied = "".join(f"{name} {value}; " for name, value in condition.varied.items())
    title = f"Smallest first: {varied}{wording.conditions(condition.settings)}"
    return Section(title, blocks, terminal=[brief])
