"""One network of Martin's experiments: the unit of work that is sent to a worker."""

import dataclasses
from dataclasses import dataclass
from typing import Any, Literal

import numpy as np

from legibility.arrays import Ints
from legibility.reader import probing
from legibility.reader.fields import Fields
from legibility.reader.materials import (
    PAPER_FONTS,
    TEST,
    TRAINING,
    VALIDATION,
    Materials,
    Typesetter,
    corpus,
)
from legibility.reader.network import Design, Network, RecipeName, checked_device
from legibility.reader.text import capitals, words
from legibility.reader.training import Accuracy, marks, train
from legibility.reader.wordlists import LENGTH, english, word_lists

Window = Literal["scanning", "optimal", "consistent", "high control", "low control"]


@dataclass(frozen=True)
class Run:
    window: Window
    letters: int
    size: int
    maps: int
    replication: int
    recipe: RecipeName
    seed: int
    probed: bool = False
    """It also takes part in Experiment 3."""


@dataclass(frozen=True)
class NetworkResult:
    run: Run
    samples: int
    """The training set's real size, which the text may limit."""
    epochs_needed: int
    epochs: int
    training: Accuracy
    test: Accuracy
    validation: Accuracy
    seen: float | None
    """Whole-field validation accuracy, for letter strings that also occur in training."""
    unseen: float | None
    probes: dict[str, float]
    lists: dict[str, list[str]]


def _positions(materials: Materials, window: Window, split: int) -> Ints:
    if window == "scanning" or (window == "high control" and split == TRAINING):
        return materials.positions(split)
    starts = materials.word_starts(split)
    return (starts[:, None] + np.arange(LENGTH)).ravel() if window == "low control" else starts


def run_network(run: Run, text: str, dictionary: frozenset[str], device: str) -> dict[str, Any]:
    classes, typesetter, materials = corpus(text, PAPER_FONTS)
    fixated = 3 if run.window == "optimal" else 1
    design = Design(letters=run.letters, fixated=fixated, maps=run.maps, recipe=run.recipe)
    rng = np.random.default_rng([run.seed, run.replication])
    firsts = [
        materials.mixed(_positions(materials, run.window, split), size, rng)
        for split, size in ((TRAINING, run.size), (TEST, None), (VALIDATION, None))
    ]
    training, test, validation = (
        Fields(materials, at, design, device=checked_device(device)) for at in firsts
    )
    network, history = train(design, len(classes), training, test, int(rng.integers(2**31)))

    right = marks(network, validation)
    known = set(map(tuple, training.labels.tolist()))
    seen = np.array([tuple(labels) in known for labels in validation.labels.tolist()])
    lists, probes = {}, {}
    if run.probed:
        pages = " ".join(line.text for line in materials.lines if line.split == TRAINING)
        real = english() | dictionary | set(words(capitals(text)))
        lists = word_lists(pages, real, np.random.default_rng([run.seed, run.replication]))
        probes = _probes(network, typesetter, lists, probing.common_words(pages))
    result = NetworkResult(
        run,
        len(training),
        history.epochs_needed,
        len(history.epochs),
        Accuracy.of(marks(network, training)),
        Accuracy.of(marks(network, test)),
        Accuracy.of(right),
        Accuracy.of(right[seen]).field if seen.any() else None,
        Accuracy.of(right[~seen]).field if not seen.all() else None,
        probes,
        lists,
    )
    return dataclasses.asdict(result)


def _probes(
    network: Network, typesetter: Typesetter, lists: dict[str, list[str]], neighbours: list[str]
) -> dict[str, float]:
    """The share of strings with all four letters right; the one-letter net takes them in turn."""

    def whole(items: list[str], *cases: probing.Case) -> float:
        parts = [
            probing.letter_accuracy(
                network, typesetter, items, neighbours, cases=cases, first=first
            )
            for first in range(0, LENGTH, network.design.letters)
        ]
        return float(np.concatenate(parts, axis=2).min(2).mean())

    shares = {name: whole(items, *probing.BOTH_CASES) for name, items in lists.items()}
    shares["words"] = (shares["frequent"] + shares["rare"]) / 2
    shares["alternating"] = whole(lists["frequent"] + lists["rare"], probing.alternating)
    return shares
