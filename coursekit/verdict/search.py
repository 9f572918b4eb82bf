"""Try each method with each number of clusters, and pick the finest candidate that stands."""

from collections.abc import Iterable
from itertools import product

import numpy as np
from scipy.cluster.hierarchy import ward

from coursekit.methods._core.inputs import Labels, Samples
from coursekit.verdict.borders.links import Links
from coursekit.verdict.candidate import SMALLEST, Candidate
from coursekit.verdict.chance import Chance
from coursekit.verdict.drawing import KMEANS, METHODS, MIXTURE, WINDING, Methods, thinned
from coursekit.verdict.space import LOCAL, Space, local_weights

EVERY_K, MOST_K = 10, 150  # beyond the first, only the promising numbers are tried
STRONG = 3.5  # the sag with which a finer candidate may overrule the silhouette
SQUEEZED = 3  # a feature with a larger local weight may be hiding groups

Trials = Iterable[tuple[str, int]]  # methods and numbers of clusters


def search(X: Samples, smooth: Samples, scaling: str | None, seed: int) -> "Search":
    """Search under a scaling. By default it is standard, unless local shows more clear clusters."""
    space = Space(X, smooth, scaling or "standard")
    first = Search(space, Chance(space.smooth, seed))
    if scaling or local_weights(space.smooth).max() <= SQUEEZED:
        return first
    second = search(X, smooth, LOCAL, seed)
    return second if second.found.clear and second.found.k > first.found.k else first


class Search:
    """The candidates in a space: all that are worth trying, or `only` some."""

    def __init__(self, space: Space, chance: Chance, only: Trials | None = None) -> None:
        self.space, self.chance, self.links = space, chance, Links(space.smooth)
        self._methods, self.candidates = Methods(space.Z), dict[tuple[str, int], Candidate]()
        if only is None:
            self._try(product((KMEANS, *WINDING), range(2, EVERY_K + 1)))
            self._try_many()
            self._try_mixtures()
        else:
            self._try(only)
        self.found = self._pick()

    def candidate(self, method: str, k: int) -> Candidate:
        """Return what a method draws for `k`, and remember it."""
        if (method, k) not in self.candidates:
            drawing = self._methods.draw(method, k)
            self.candidates[method, k] = Candidate(drawing, k, self.space, self.links, self.chance)
        return self.candidates[method, k]

    def given(self, k: int) -> Candidate:
        """Return the best candidate with `k` clusters, whether or not it stands."""
        standing = [c for c in self.candidates.values() if c.k == k and c.stands]
        if k == self.found.k:
            return self.found
        return _simplest(standing) if standing else self.candidate(KMEANS, k)

    @property
    def close(self) -> list[Candidate]:
        """The winner and the finer candidates, if their fate hangs on the simulations' luck."""
        finer = [c for c in self.candidates.values() if c.k > self.found.k and not c.winds]
        return [c for c in (self.found, *finer) if c.close]

    @property
    def contenders(self) -> Trials:
        """What might win on slightly other rows: all with any hope, and the winner's neighbours.

        Where round clusters have won, the slow methods for shapes only draw the same again.
        """
        shapes = self.found.winds or self.found.k == 1
        tried = [c for c in self.candidates.values() if shapes or not c.winds]
        hopeful = {(c.method, c.k) for c in tried if not c.hopeless}
        near = product({KMEANS, self.found.method}, range(self.found.k - 1, self.found.k + 2))
        return sorted(trial for trial in hopeful.union(near) if trial[1] > 1)

    def _try(self, trials: Trials) -> None:
        for method, k in trials:
            if self._methods.offers(method, k):
                self.candidate(method, k)

    def _try_many(self) -> None:
        """Try the longest branches of Ward's tree, and climb to the best silhouette near them."""
        if (most := min(MOST_K, self._methods.most // 4)) <= EVERY_K:
            return
        heights = ward(thinned(self.space.Z, 2500))[::-1, 2] + 1e-100
        ks = np.arange(EVERY_K, most) + 1
        near = [EVERY_K, *ks[np.argsort(heights[ks - 1] / heights[ks - 2])[:2]].tolist()]
        best, last = None, self.candidate(KMEANS, EVERY_K)
        if all(c.silhouette <= last.silhouette for c in self.candidates.values() if not c.winds):
            near += [EVERY_K + 1, EVERY_K + 2]  # the silhouette is still rising
        while hopeful := [c for k in near if not (c := self.candidate(KMEANS, k)).hopeless]:
            if best is (best := max(hopeful, key=lambda c: c.silhouette)):
                return
            near = [k for k in range(best.k - 2, best.k + 3) if EVERY_K <= k <= most]

    def _try_mixtures(self) -> None:
        """Try the best number so far and the next two, for as long as that finds more."""
        so_far = 0
        while so_far < (so_far := self._pick().k):
            self._try((MIXTURE, k) for k in range(max(2, so_far), min(so_far + 2, EVERY_K) + 1))

    def _pick(self) -> Candidate:
        """Return the most clusters that the evidence bears out, or else one."""
        standing = [c for c in self.candidates.values() if c.k > 1 and c.stands]
        if apart := [c for c in standing if c.winds or not c.borders]:  # none may join these
            finest = max(apart, key=lambda c: c.k)
            standing = [c for c in standing if _refines(c.labels, finest.labels)]
        leader = max((c for c in standing if c.beats_chance), key=lambda c: c.lead, default=None)
        best = [c for c in standing if c is leader or c.weakest >= STRONG]
        k = max(best, key=lambda c: (c.shown, -c.k)).k if best else 1
        return _simplest([c for c in standing if c.k == k] or [self.candidate(KMEANS, 1)])


def _refines(fine: Labels, coarse: Labels) -> bool:
    """Say whether each `fine` cluster lies within a `coarse` one, but for a stray sample or two."""
    np.add.at(shared := np.zeros((fine.max() + 1, coarse.max() + 1)), (fine, coarse), 1)
    return bool(shared.max(axis=1).sum() > 0.97 * len(fine))


def _simplest(equals: list[Candidate]) -> Candidate:
    """Return the simplest method's clusters, unless another's part under half as many links."""
    best, fewest = equals[0], np.inf
    for candidate in sorted(equals, key=lambda c: METHODS.index(c.method)):
        cut = candidate.links.between(candidate.labels).sum()
        if cut + SMALLEST < fewest / 2:  # one sample's links decide nothing
            best, fewest = candidate, cut
    return best
