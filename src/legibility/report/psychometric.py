"""A staircase's data and fit."""

import numpy as np

from legibility.psychophysics.weibull import WeibullFit
from legibility.report.charts import Chart, Series
from legibility.report.document import Charts


def threshold_text(fit: WeibullFit) -> str:
    if fit.threshold_db is None:
        return f"none: {fit.problem}"
    low, high = ("open" if x is None else f"{x:.1f}" for x in (fit.low_db, fit.high_db))
    return f"{fit.threshold_db:.1f} dB ({low} to {high})"


def staircase_charts(fit: WeibullFit) -> Charts:
    bins, index = np.unique(np.round(fit.levels_db), return_inverse=True)
    trials = np.bincount(index, fit.trials)
    shares = 100 * np.bincount(index, fit.correct) / trials
    levels = np.linspace(bins[0] - 4, bins[-1] + 3, 60)

    def curve(threshold_db: float) -> list[float]:
        return list(100 * fit.function.right(levels - threshold_db))

    series = [Series("Data, in steps of 1 dB", bins.tolist(), shares.tolist(), "points")]
    if fit.threshold_db is not None:
        series.append(Series("Weibull fit", levels.tolist(), curve(fit.threshold_db)))
        for label, limit in ("95% limits", fit.low_db), ("", fit.high_db):
            if limit is not None:
                series.append(Series(label, levels.tolist(), curve(limit), "dashed", colour=5))
    bars = Series("", bins.tolist(), trials.tolist(), "bars")
    return Charts(
        [
            Chart("Answers", "Contrast (dB)", "Correct (%)", series, y_range=(0, 100)),
            Chart("Where QUEST put the trials", "Contrast (dB)", "Trials", [bars]),
        ]
    )
