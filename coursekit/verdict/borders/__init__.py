"""Do the samples thin out between two clusters, or is one lump merely cut in two?

There are three ways to see it: a gap in the `links` between neighbours, a valley on the `straight`
line from one centre to the other, or a valley all along a `winding` border.
"""

from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cache

import numpy as np

from coursekit.methods._core.inputs import Floats, Labels, Samples
from coursekit.verdict.borders import bends, straight, winding
from coursekit.verdict.borders.links import Links

CLEAR = 4.0  # a valley that is evidence alone: many places are tried, so a lump often shows 2 or 3
GAP, NECK = 1 / 9, 1 / 2  # the links across a border, over those across the thinner cluster
FEW_BETWEEN = 0.05  # of two separated clusters' samples, in the middle third


@dataclass(frozen=True, eq=False)
class Border:
    """Where two clusters meet. Differences between counts are in standard errors."""

    clusters: tuple[int, int]
    valley: float  # how far the count between them falls below that in the emptier cluster
    sag: float  # how far it falls below the mean of the counts beside it
    positions: tuple[Floats, Floats] = field(repr=False)  # with the clusters' middles at 0 and 1

    @property
    def depth(self) -> float:
        """The sag, or the valley if that is clear and deeper."""
        return max(self.sag, self.valley if self.valley >= CLEAR else 0)

    @property
    def separated(self) -> bool:
        """Whether the middle third of the way between the clusters is nearly empty."""
        return bool(np.mean(np.abs(np.concatenate(self.positions) - 0.5) < 1 / 6) <= FEW_BETWEEN)


def find_borders(X: Samples, labels: Labels, links: Links, winds: bool) -> Iterator[Border]:
    """Measure each two clusters that have no gap between them, the most closely linked first."""
    between, shares = links.between(labels), links.shares(labels)
    pairs = np.argwhere(np.triu(shares > GAP, 1)).tolist()
    curved = cache(lambda cluster: bends.is_curved(X[labels == cluster]))
    for a, b in sorted(pairs, key=lambda pair: -between[*pair]):
        A, B = X[labels == a], X[labels == b]
        if winds:
            yield Border((a, b), *winding.measure(A, B))
        else:
            yield Border(
                (a, b), *straight.measure(A, B, curved(a) or curved(b), shares[a, b] < NECK)
            )
