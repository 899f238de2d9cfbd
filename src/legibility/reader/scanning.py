"""Read a whole line from its pixels: find its scale, then move the eye along it."""

import itertools
from dataclasses import dataclass

import numpy as np
import torch

from legibility.arrays import Floats, Ints
from legibility.errors import InputError
from legibility.reader.fields import all_windows
from legibility.reader.materials import MARGIN_PX, ROWS, rescaled
from legibility.reader.network import Network
from legibility.reader.text import SPACE
from legibility.reader.training import fast_precision

MAX_LINE_PX = 20_000
_SAMPLED_COLUMNS = 240
_REACH_PX = 4  # how far from where a saccade lands the eye may settle


@dataclass(frozen=True)
class Scan:
    line: Floats
    """(columns, rows), as the network saw it."""
    fixations: list[int]
    letters: Ints
    confidence: float
    """The mean probability of the letters named."""


class _Eye:
    """Looks at one line. Columns are the line's own."""

    def __init__(self, network: Network, line: Floats) -> None:
        self._network = network
        padded = np.pad(line, [(2 * MARGIN_PX, 2 * MARGIN_PX), (0, 0)])
        strip = torch.as_tensor(padded, dtype=fast_precision(torch.device("cpu")))
        self._windows = all_windows(strip, network.design)

    @torch.inference_mode()
    def look(self, columns: Ints) -> tuple[Floats, Floats, Floats]:
        """For each fixation: log probabilities, its letters' columns, and how well it sees."""
        design = self._network.design
        logits, places = self._network(self._windows[columns + 2 * MARGIN_PX - design.fixation_px])
        beliefs = logits.log_softmax(2)
        clarity = beliefs.amax(2).mean(1).exp() - 0.05 * places[:, design.fixated - 1].abs()
        return beliefs.numpy(), places.numpy() + columns[:, None], clarity.numpy()


def _normalized(network: Network, ink: Floats) -> Floats:
    """The line (columns, rows) at the scale and height at which the network sees best."""
    profile = ink.sum(0)
    top, bottom = np.flatnonzero(ink.max(0) > 0.4)[[0, -1]] + [0, 1]

    def clarity(guess: tuple[float, float]) -> float:
        scale, middle = guess
        line = rescaled(ink[: int((_SAMPLED_COLUMNS + 40) / scale)], scale, middle)
        columns = np.flatnonzero(np.convolve(line.max(1), np.ones(5), "same") > 0.5)
        if not columns.size:
            return -1
        seen = np.sort(_Eye(network, line).look(columns[:_SAMPLED_COLUMNS:2])[2])
        return float(seen[-max(len(seen) // 5, 1) :].mean())

    # The baseline is where the ink falls off most, or the bottom if nothing descends. Above it,
    # anything from small letters alone to ascenders may stand, on about three quarters of the rows.
    step = max((bottom - top) // 12, 1)
    falls = profile[:-step] - profile[step:]
    lower = (top + bottom) // 2
    baselines = {int(bottom), int(lower + falls[lower:].argmax() + (step + 1) // 2)}
    guesses = [
        (scale, baseline - (row - ROWS / 2) / scale)
        for baseline in baselines
        for scale in (np.geomspace(8, 18, 14) / max(baseline - top, 1)).tolist()
        for row in (14, 15, 16)
    ]
    scale, middle = max(guesses, key=clarity)
    for reach in 1, 0.5:
        nudges = itertools.product((-reach, 0, reach), repeat=2)
        nearby = [(scale * 1.03**a, middle + 0.5 * b / scale) for a, b in nudges]
        scale, middle = max(nearby, key=clarity)
    if len(ink) * scale > MAX_LINE_PX:
        raise InputError(f"the line is past the limit of {MAX_LINE_PX // ROWS} times its height")
    return rescaled(ink, scale, middle)


def scan(network: Network, image: Floats, backward: bool) -> Scan:
    """Read ink (rows, columns) that holds one line of text."""
    image = image / image.max()
    rows, columns = (np.flatnonzero(image.max(axis) > 0.4) for axis in (1, 0))
    height = int(rows[-1] - rows[0] + 1)
    if height < 6:
        raise InputError(f"the text is {height} pixels high; at least 6 are needed")
    gaps = np.flatnonzero(np.diff(rows) > 1)
    bands = np.diff([-1, *gaps, len(rows) - 1])
    if len(bands) > 1 and np.sort(bands)[-2] > 0.5 * bands.max():
        raise InputError("the image holds more than one line of text; crop it to one")
    edge = height // 4 + 2
    padded = np.pad(image, edge)
    ink = padded[rows[0] : rows[-1] + 2 * edge + 1, columns[0] : columns[-1] + 2 * edge + 1].T
    line = _normalized(network, ink[::-1] if backward else ink)

    return _read(network, line)


def _read(network: Network, line: Floats) -> Scan:
    """Each saccade passes about half a field. The eye settles where it sees clearly, and where
    the letters that two fixations share agree."""
    design, eye = network.design, _Eye(network, line)
    own = design.fixated - 1
    jump = min((design.letters - own + 2) // 2, design.letters - 1)
    inked = np.flatnonzero(line.max(1) > 0.25)
    if not inked.size:
        raise InputError("no text can be made out in the image")

    fixations: list[int] = []
    views: list[Floats] = []
    candidates, doubts = inked[0] + np.arange(1, 11), np.zeros(10)
    shared = np.eye(network.classes)[[SPACE] * own]  # blank comes before the first letter
    while not fixations or fixations[-1] < inked[-1] - 2:
        beliefs, places, clarity = eye.look(candidates)
        agreement = np.log((np.exp(beliefs[:, : len(shared)]) * shared).sum(2) + 0.01).sum(1)
        best = int((clarity + 0.15 * agreement - doubts).argmax())
        fixations.append(int(candidates[best]))
        views.append(np.column_stack([beliefs[best], places[best, :-1]]))
        shared = np.exp(beliefs[best, jump:])
        landing = fixations[-1] + np.clip(
            places[best, own + jump] - fixations[-1], 4, design.width_px
        )
        candidates = round(float(landing)) + np.arange(-_REACH_PX, _REACH_PX + 1)
        candidates = candidates[candidates > fixations[-1] + 2]
        doubts = 0.005 * (candidates - landing) ** 2

    # A letter's log probabilities and place are means over its sightings, the nearer ones counting more.
    trust = 1 / (1 + np.abs(np.arange(design.letters) - own))
    slots = jump * np.arange(len(views))[:, None] + np.arange(design.letters)
    sums = np.zeros((slots.max() + 1, network.classes + 1))
    np.add.at(sums, slots, np.array(views) * trust[:, None])
    means = (sums / np.bincount(slots.ravel(), np.tile(trust, len(views)))[:, None])[own:]
    beliefs = means[: max(np.count_nonzero(means[:, -1] <= inked[-1] + 2), 1), :-1]
    letters = beliefs.argmax(1)
    kept = (letters != SPACE) | (np.roll(letters, 1) != SPACE)
    return Scan(line, fixations, letters[kept], float(np.exp(beliefs.max(1)).mean()))
