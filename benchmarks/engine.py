"""The engine and the psychophysics, against their baselines."""

import numpy as np
import questplus
from baseline import batched_fft
from measure import latin_fonts, row, seconds
from threadpoolctl import threadpool_limits

import legibility as lg
from legibility.fonts.opening import open_font
from legibility.fonts.spec import FontSpec

NOISE, TRIALS = 0.24, 10_000
LETTERS = lg.capitals()


def baseline_trial(uncertainty):
    """Its cost is the same for every trial, so a short run is scaled up."""
    with threadpool_limits(1):
        return seconds(lambda: batched_fft(LETTERS, 2.5, uncertainty, NOISE, 128), 1) / (26 * 128)


def engine(_):
    def run(uncertainty, threads, trials=TRIALS, noise=NOISE):
        with threadpool_limits(threads):
            return seconds(
                lambda: lg.IdealObserver(LETTERS, 2.5, uncertainty).confusions(noise, trials),
                5 if uncertainty < 2 else 1,
            )

    for uncertainty, target in (0, 2000), (1, 1000), (4, 100), (np.inf, 100):
        turns = [  # by turns, since a machine's speed drifts
            [
                baseline_trial(uncertainty) * 26 * TRIALS,
                *(run(uncertainty, 1, noise=noise) for noise in (NOISE / 2, NOISE, 2 * NOISE)),
                run(uncertainty, 2),
                *(run(uncertainty, threads, 10 * TRIALS) for threads in (1, 2)),
            ]
            for _ in range(7)
        ]
        baseline, low, alone, high, both, long_alone, long_both = np.min(turns, 0)
        name = f"u = {uncertainty}: times faster than batched FFT"
        row(name, f"{baseline / alone:,.0f}", f"≥ {target:,}")
        row("  at half the noise; at twice", f"{baseline / low:,.0f}; {baseline / high:,.0f}")
        found = lg.IdealObserver(LETTERS, 2.5, uncertainty).confusions(NOISE, TRIALS)
        binomial = found.accuracy * (1 - found.accuracy) / (26 * TRIALS)
        row(
            "  variance of mean accuracy, over the binomial",
            f"{found.accuracy_se**2 / binomial:.1f}",
        )
        row(
            "  two cores over one; with ten times the trials",
            f"{alone / both:.2f}; {long_alone / long_both:.2f}",
            "≥ 1.6",
        )

    matrix = np.ones((1500, 1500), np.float32)
    with threadpool_limits(1):
        peak = 2 * 1500**3 / seconds(lambda: matrix @ matrix)
    # Only the sum over shifts is counted: 13×13 of them for each stimulus and template.
    share = 2 * 26 * 26 * 169 * TRIALS / run(4, 1) / peak
    row(
        "u = 4: the likelihood sums' share of the matmul rate",
        f"{share:.0%} of {peak / 1e9:.0f} GFLOP/s",
    )


def psychophysics(_):
    quest = lg.Quest(lg.Weibull(26))
    peer = questplus.QuestPlus(
        stim_domain={"intensity": quest.grid_db},
        param_domain={
            "threshold": quest.grid_db,
            "slope": [3.5],
            "lower_asymptote": [1 / 26],
            "lapse_rate": [0.01],
        },
        outcome_domain={"response": ["Correct", "Incorrect"]},
        func="weibull",
        stim_scale="dB",
    )
    theirs = seconds(
        lambda: peer.update(stim={"intensity": -15.0}, outcome={"response": "Correct"}), 50
    )
    ours = seconds(lambda: quest.update(quest.next_level_db(), True), 50)
    row(
        "QUEST update and placement, over questplus's update",
        f"{theirs / ours:.0f} times faster",
        "≥ 10",
    )

    with threadpool_limits(1):
        grid = seconds(lg.reproduce_watson_fitzhugh, 2) / (baseline_trial(1) * 26 * 1000)
    row("The paper's whole grid, in baseline matrices", f"{grid:.2f}", "< 2")

    stimuli = []
    for path in latin_fonts()[:60]:
        font = open_font(FontSpec(str(path)))
        images = font.render(font.default_symbols[:26], 9 / font.info.cap_height_em).images[:, 0]
        stimuli.append(np.pad(images, [(0, 0), *((0, max(32 - n, 8)) for n in images.shape[1:])]))
    stimuli = [images for images in stimuli if lg.IdealObserver(images).closed_form_threshold()]
    everything = []
    for uncertainty in 0, 1, 4, np.inf:
        gaps, times = [], np.zeros(2)
        for images in stimuli:
            found = []
            for i, method in enumerate(
                [lambda o: o.threshold().noise, lambda o: o.closed_form_threshold()]
            ):
                with threadpool_limits(1):
                    times[i] += seconds(
                        lambda: found.append(method(lg.IdealObserver(images, 2.5, uncertainty))), 1
                    )
            gaps.append(20 * np.log10(found[0] / found[1]))
        everything += gaps
        row(
            f"Closed form, u = {uncertainty}, {len(gaps)} fonts: offset, RMS, time",
            f"{np.mean(gaps):.2f} dB, {np.std(gaps):.2f} dB, {times[1] / times[0]:.3f}",
            "≤ 0.2 dB, ≤ 0.1",
        )
    row("  one offset for every u", f"{np.mean(everything):.2f} dB, {np.std(everything):.2f} dB")
