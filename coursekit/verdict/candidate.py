"""One method's clusters for one k, and whether the evidence bears them out."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from coursekit.methods._core.inputs import Labels
from coursekit.methods.validation.silhouette import silhouette_score
from coursekit.verdict.borders import CLEAR, Border, find_borders
from coursekit.verdict.borders.links import Links
from coursekit.verdict.chance import ERROR, Chance
from coursekit.verdict.drawing import WINDING, Drawing, thinned
from coursekit.verdict.space import Space

SMALLEST = 5  # samples in a cluster
ONE_IN = 7  # for so many clusters, one border may show nothing
# Sags, in standard errors:
FAINT = 2.0  # less is nothing
LUCKY, SPARE = 2.5, 1.0  # what a lump's cuts may reach on average, and the lead to have over that
DEEPEST = 4.5  # more counts for no more, so that no one border carries the rest


@dataclass(frozen=True, eq=False)
class Candidate:
    """`k` clusters in a space. Each test is run when it is needed."""

    drawing: Drawing
    k: int
    space: Space
    links: Links
    chance: Chance

    @property
    def method(self) -> str:
        """What drew the clusters."""
        return self.drawing.method

    @property
    def winds(self) -> bool:
        """Whether the clusters may have any shape, which no line or silhouette can judge."""
        return self.method in WINDING

    @cached_property
    def labels(self) -> Labels:
        """The cluster of each searched sample."""
        return self.drawing.predict(self.space.Z)

    @cached_property
    def too_small(self) -> bool:
        """Whether a cluster has too few samples for its borders to be measured."""
        return bool(np.bincount(self.labels, minlength=self.k).min() < SMALLEST)

    @cached_property
    def borders(self) -> list[Border]:
        """The borders that are not gaps, up to the one that makes the candidate `hopeless`."""
        measured = list[Border]()
        if not self.too_small:
            for border in find_borders(self.space.smooth, self.labels, self.links, self.winds):
                measured.append(border)
                if self._too_faint(measured):
                    break
        return measured

    @property
    def weakest(self) -> float:
        """The least depth of a border. A gap's is infinite."""
        return min((border.depth for border in self.borders), default=np.inf)

    @property
    def shown(self) -> int:
        """The number of clusters, if those with nothing between them count as one."""
        return self.k - _faint(self.borders)

    @property
    def hopeless(self) -> bool:
        """Whether a cluster is too small, or too many borders show nothing at all."""
        return self.too_small or self._too_faint(self.borders)

    @property
    def clear(self) -> bool:
        """Whether each two clusters have a gap or a clear valley between them."""
        return not self.too_small and all(border.valley >= CLEAR for border in self.borders)

    @property
    def sags(self) -> bool:
        """Whether the k − 1 weakest borders sag more than a lump's cuts do, and not by luck."""
        depths = np.sort([border.depth for border in self.borders])[: self.k - 1].clip(max=DEEPEST)
        return not self.hopeless and bool((depths - LUCKY).sum() >= SPARE * len(depths) ** 0.5)

    @cached_property
    def silhouette(self) -> float:
        """The mean silhouette, or 0 if there is none."""
        labels = thinned(self.labels)
        return silhouette_score(thinned(self.space.smooth), labels) if np.ptp(labels) else 0.0

    @cached_property
    def by_chance(self) -> float:
        """The silhouette of the hardest null, simulated more often if much hangs on it."""
        rough = self.chance.hardest(self.k)
        doubtful = self._needs_chance and self._hangs_on(rough, ERROR)
        return self.chance.hardest(self.k, effort=5) if doubtful else rough

    @property
    def lead(self) -> float:
        """How far the silhouette is above that of the hardest null."""
        return self.silhouette - self.by_chance

    @property
    def beats_chance(self) -> bool:
        """Whether the lead is more than luck."""
        return not self.winds and self.lead >= self.chance.margin

    @property
    def close(self) -> bool:
        """Whether other simulated tables could well decide otherwise if it stands."""
        return self._needs_chance and self._hangs_on(self.by_chance, ERROR / 3)

    @property
    def stands(self) -> bool:
        """Whether the borders are clear, or they sag and the silhouette beats chance as well."""
        return self.clear or (self.sags and self.beats_chance)

    @property
    def separated(self) -> bool:
        """Whether there is hardly a sample between any two clusters."""
        return all(border.separated for border in self.borders)

    @property
    def _needs_chance(self) -> bool:
        return self.sags and not self.clear

    def _too_faint(self, borders: list[Border]) -> bool:
        return _faint(borders) > self.k // ONE_IN

    def _hangs_on(self, by_chance: float, error: float) -> bool:
        return abs(self.silhouette - by_chance - self.chance.margin) < error


def _faint(borders: list[Border]) -> int:
    return sum(border.depth < FAINT for border in borders)
