"""`ck.assess`: false alarms, right numbers of clusters, and the time to a finished report."""

import time
from collections.abc import Callable, Iterator
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np

import coursekit as ck
from benchmarks.harness import Table
from coursekit.verdict.command import report

FIRST_SEED = 4_000_000  # the procedure was developed on other seeds
RUNS = 100
REAL = ("wine", "breast_cancer", "penguins", "ames")
LABELLED = ("s1", "s3", "a1", "unbalance", "hepta", "lsun", "chainlink", "engytime", "twodiamonds")
LABELLED += ("target", "a3", "birch2", "atom", "wingnut", "parabolic", "zigzag_outliers", "jain")
LABELLED += ("aggregation", "d31", "r15", "s4", "ecoli", "ionosphere", "yeast", "mk3", "x2")


def correlated(rng: np.random.Generator, n: int, d: int) -> np.ndarray:
    return ck.scale(rng.normal(size=(n, d)) @ rng.normal(size=(d, d)), "standard")


def either(rng: np.random.Generator, n: int, d: int) -> np.ndarray:
    """Return Gaussian features that are independent in half of the runs."""
    return correlated(rng, n, d) if rng.random() < 0.5 else rng.normal(size=(n, d))


def heavy_tailed(rng: np.random.Generator, n: int, d: int) -> np.ndarray:
    """Student's t with 3 degrees of freedom, its tails shared by the features or not."""
    return either(rng, n, d) / np.sqrt(rng.chisquare(3, (n, rng.choice([1, d]))) / 3)


def banana(rng: np.random.Generator, n: int, d: int) -> np.ndarray:
    """One Gaussian lump, bent along a parabola."""
    X = rng.normal(size=(n, d))
    X[:, 1] = X[:, 0] ** 2 + rng.uniform(0.2, 1) * X[:, 1]
    return X


def arc(rng: np.random.Generator, n: int, d: int) -> np.ndarray:
    """An even band along a third of a circle, or more, up to a whole ring."""
    angles = rng.uniform(0, rng.choice([2, 3, 4.5, 2 * np.pi]), n)
    return np.c_[np.cos(angles), np.sin(angles)] + rng.normal(0, rng.uniform(0.05, 0.25), (n, 2))


def wave(rng: np.random.Generator, n: int, d: int) -> np.ndarray:
    """A band along a sine or a cubic."""
    x = rng.uniform(-1, 1, n)
    return np.c_[x, rng.normal(np.sin(3.5 * x) if d % 2 else x**3, 0.02 * d)]


def letter_s(rng: np.random.Generator, n: int, d: int) -> np.ndarray:
    """An even band that doubles back twice."""
    t = rng.uniform(-1.5, 1.5, n) * np.pi
    return rng.normal(np.c_[np.sin(t), np.sign(t) * (np.cos(t) - 1)], 0.03 * d)


def sheet(rng: np.random.Generator, n: int, d: int) -> np.ndarray:
    """The letter S, drawn out into a third feature."""
    return np.c_[letter_s(rng, n, d), rng.random(n)]


def spiral(rng: np.random.Generator, n: int, d: int) -> np.ndarray:
    """One even arm of a spiral, a full turn long."""
    t = np.sqrt(rng.uniform(1, 9, n)) * np.pi
    return rng.normal(np.c_[t * np.cos(t), t * np.sin(t)], 0.06 * d)


def wavy_features(rng: np.random.Generator, n: int, d: int) -> np.ndarray:
    """Up to 40 noisy features, each a sine of the same one or two evenly spread causes."""
    causes = rng.random((n, rng.integers(1, 3)))
    angles = causes @ rng.normal(0, 2, (causes.shape[1], 4 * d)) + rng.uniform(0, 6, 4 * d)
    return rng.normal(np.sin(angles), rng.uniform(0.2, 1))


def steps(values: list[int]) -> Callable[[np.random.Generator, int, int], np.ndarray]:
    """Draws from a few uneven values, beside one or two Gaussian features."""
    return lambda rng, n, d: np.c_[rng.choice(values, n), rng.normal(size=(n, 1 + d % 2))]


BANDS = [200, 250, 315, 400, 500, 630, 800, 1000, 1250, 1600, 2000, 2500, 3150, 4000, 5000]
LUMPS: dict[str, Callable[[np.random.Generator, int, int], np.ndarray]] = {
    "uniform": lambda rng, n, d: rng.random((n, d)),
    "correlated Gaussian": correlated,
    "log-normal": lambda rng, n, d: np.exp(either(rng, n, d)),
    "heavy-tailed": heavy_tailed,
    "banana": lambda rng, n, d: banana(rng, n, 2 + d % 3),
    "arc or ring": arc,
    "wave": wave,
    "letter S": letter_s,
    "folded sheet": sheet,
    "spiral": spiral,
    "wavy features": wavy_features,
    "frequency bands": steps(BANDS),
    "round answers": steps([5, 10, 15, 20, 30, 45, 60]),
    "five-point scales": lambda rng, n, d: (3 + 1.2 * either(rng, n, d)).round().clip(1, 5),
    "capped scores": lambda rng, n, d: (90 + 18 * either(rng, n, 2 + d % 2)).clip(max=100).round(),
    "counts": lambda rng, n, d: rng.poisson(np.exp(0.5 + 0.5 * either(rng, n, d))),
}


def mixture(rng: np.random.Generator, n: int, d: int, k: int) -> np.ndarray:
    """Return k Gaussian groups, the closest two 6 standard deviations apart, in unlike units."""
    layouts = rng.normal(size=(10, k, d))
    closest = [ck.pairwise_distances(centers)[np.triu_indices(k, 1)].min() for centers in layouts]
    centers = layouts[np.argmax(closest)] * 6 / max(closest)
    return (centers[rng.integers(k, size=n)] + rng.normal(size=(n, d))) * 10 ** rng.uniform(
        -2, 3, d
    )


def draws(kind: int) -> Iterator[tuple[np.random.Generator, int, int]]:
    """Yield a generator, 100 to 2,000 rows (evenly on a log scale) and 2 to 10 features."""
    for seed in range(FIRST_SEED, FIRST_SEED + RUNS):
        rng = np.random.default_rng([seed, kind])
        yield rng, round(100 * 20 ** rng.random()), int(rng.integers(2, 11))


def simulated() -> Iterator[tuple[str, str, str]]:
    for kind, (name, lump) in enumerate(LUMPS.items()):
        alarms = sum(ck.assess(lump(*draw)).n_clusters > 1 for draw in draws(kind))
        yield f"{name}: clusters claimed", f"{alarms} of {RUNS}", "at most 5%"
    right = 0
    for rng, n, d in draws(len(LUMPS)):
        k = int(rng.integers(2, 9))
        right += ck.assess(mixture(rng, n, d, k)).n_clusters == k
    yield "2 to 8 separated groups: right number", f"{right} of {RUNS}", "at least 90%"


def labelled(outside: Path | None) -> Iterator[tuple[object, ...]]:
    sets = {name: ck.datasets.load(name) for name in ("wine", "breast_cancer", "penguins")}
    pairs = {name: (data.X, data.y.factorize()[0] + 1) for name, data in sets.items()}
    if outside:
        for name in LABELLED:
            path = outside / "clustering-sets" / name
            pairs[name] = np.loadtxt(f"{path}.data"), np.loadtxt(f"{path}.labels")
    for name, (X, y) in pairs.items():
        result = ck.assess(X, random_state=FIRST_SEED)
        agreement = ck.adjusted_rand_score(y[y > 0], result.labels[y > 0])  # 0 marks noise
        yield name, len(set(y) - {0}), result.verdict, result.method, f"{agreement:.2f}"


def sameness() -> Iterator[tuple[object, ...]]:
    rng = np.random.default_rng(FIRST_SEED)
    for name in REAL:
        X = ck.datasets.load(name).X.to_numpy(float)
        result, order = ck.assess(X), rng.permutation(len(X))
        other = ck.assess(rng.permutation(X[order], axis=1) * 10 ** rng.uniform(-6, 6, X.shape[1]))
        counts = [ck.assess(X, random_state=seed).n_clusters for seed in range(1, 21)]
        same = np.array_equal(other.labels, result.labels[order])
        yield name, result.n_clusters, "yes" if same else "no", counts.count(result.n_clusters)


def times() -> Iterator[tuple[object, ...]]:
    for n, goal in ((1_000, "about 3"), (100_000, "under 30")):
        X = mixture(np.random.default_rng(FIRST_SEED), n, 10, 5)
        with TemporaryDirectory() as folder:
            np.savetxt(file := Path(folder, "table.csv"), X, "%.6g", ",")
            start = time.perf_counter()
            ck.assess(X)._repr_html_()
            middle = time.perf_counter()
            report(file)
            yield f"{n:,}", f"{middle - start:.1f}", f"{time.perf_counter() - middle:.1f}", goal


def cases(outside: Path | None) -> Iterator[Table]:
    yield Table("Assessing simulated tables", ("Data", "Runs", "Goal"), simulated())
    header = ("Set", "Groups", "Verdict", "Method", "Adjusted Rand index")
    yield Table("Assessing labelled sets", header, labelled(outside))
    header = ("Set", "Clusters", "Same in another order and unit", "Seeds of 20 that agree")
    yield Table("Assessing the same table again", header, sameness())
    header = ("Rows", "Report in a notebook", "File to report and spreadsheet", "Goal")
    yield Table("Seconds to assess 10 features", header, times())
