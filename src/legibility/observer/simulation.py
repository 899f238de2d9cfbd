"""Monte Carlo trials at one noise level."""

import itertools
import math
from collections.abc import Callable
from dataclasses import dataclass
from functools import lru_cache, reduce

import numpy as np

from legibility.arrays import Floats, Ints
from legibility.observer.decision import MANY_SYMBOLS, Chooser, Rule
from legibility.observer.noise import NoiseSource
from legibility.observer.tally import Confusions, Tally
from legibility.observer.threads import thread_count, thread_map

# Elements in a chunk's largest array: enough to amortize a call, few enough to stay in cache.
_CHUNK_ELEMENTS = 2**19
_CHUNK_DRAWS = 48, 2048
_MOST_ELEMENTS = 2**25


@dataclass(frozen=True)
class Simulation:
    """Everything that the trials need.

    A scene is a true shift with a stimulus variant for each symbol. Trials take the scenes in
    proportion to their probabilities, in order, so that each run of trials is one matrix product.
    """

    source: NoiseSource
    rule: Rule
    gain: float
    scenes: Floats
    """The scenes' cumulative probabilities."""
    chooser: Callable[[int], Chooser]
    """Makes the decision for a scene."""
    hypotheses: int
    uses: int
    """The most trials that one noise field may serve, in each row: half of them negate it."""
    priors: Floats
    twins: list[tuple[Ints, Ints]]
    """Groups of identical symbols, each with the members that share its responses evenly."""

    def confusions(self, noise: float, trials: int, seed: int) -> Confusions:
        uses = math.gcd(trials, self.uses) if trials >= 100 else 1
        draws = trials // uses
        # Large sets are pruned, and worked through in blocks of rows.
        rivals = min(len(self.priors), MANY_SYMBOLS) if self.hypotheses == 1 else len(self.priors)
        elements = len(self.priors) * max(self.hypotheses, rivals)
        chunk = int(np.clip(_CHUNK_ELEMENTS // elements, *_CHUNK_DRAWS))
        chunk = max(2, min(chunk, _MOST_ELEMENTS // elements))
        starts = range(0, draws, chunk)
        phase = np.random.default_rng(seed).random()

        workers = min(thread_count(), len(starts))
        chooser = lru_cache(uses * (workers + 1))(self.chooser)

        def scenes(start: int) -> Ints:
            index = np.arange(start, min(start + chunk, draws)) + phase
            return np.searchsorted(self.scenes, (np.arange(uses)[:, None] + index / draws) / uses)

        def work(share: range) -> Tally:
            tally = Tally(self.priors)
            for start in share:
                rng = np.random.default_rng([seed, 1, start])
                tally.add(self._respond(rng, scenes(start), chooser))
            return tally

        thread_map(chooser, scenes(0)[:, 0].tolist())
        tallies = thread_map(work, [starts[i::workers] for i in range(workers)])
        return reduce(Tally.merge, tallies).confusions(noise, trials, draws, seed)

    def _respond(
        self, rng: np.random.Generator, scenes: Ints, chooser: Callable[[int], Chooser]
    ) -> Ints:
        """Responses [use, stimulus, draw] to `scenes` [use, draw]."""
        uses, draws = scenes.shape
        size = len(self.priors)
        responses = np.empty((uses, size, draws), np.min_scalar_type(size))
        noise = self.rule.noise(self.source.draw(rng, draws, self.gain))
        for use in [*range(0, uses, 2), *range(1, uses, 2)]:
            if use == 1:
                noise = self.rule.mirror(noise)
            changes = np.flatnonzero(np.diff(scenes[use])) + 1
            for start, stop in itertools.pairwise([0, *changes, draws]):
                choose = chooser(int(scenes[use, start]))
                responses[use, :, start:stop] = choose(noise[:, :, start:stop])
        share_ties(responses, self.twins, rng)
        return responses


def share_ties(responses: Ints, twins: list[tuple[Ints, Ints]], rng: np.random.Generator) -> None:
    """Deal the responses that name any of a group of twins out at random, in place."""
    for members, takers in twins:
        tied = np.isin(responses, members)
        responses[tied] = rng.choice(takers, np.count_nonzero(tied))
