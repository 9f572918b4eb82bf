"""The findings in plain words."""

import numpy as np
import pandas as pd

from coursekit.tables.features import CATEGORY, IDENTIFIER
from coursekit.verdict.borders import CLEAR
from coursekit.verdict.drawing import DENSE, KMEANS, LINKED, MIXTURE, SINGLE
from coursekit.verdict.findings import Findings, finding
from coursekit.verdict.space import LOCAL, MOST_DIMENSIONS

FEW_ROWS = 50
MANY_LEFT_OUT = 0.05  # of the rows: the headline owns up to more
STABLE, SHAKY = 0.85, 0.6  # mean agreements
METHODS = {
    KMEANS: "k-means draws the clusters: each sample belongs to the nearest centre.",
    MIXTURE: "A Gaussian mixture draws the clusters, for they differ in width or direction.",
    SINGLE: "Single linkage draws the clusters, for their shapes wind. Strays join the nearest.",
    DENSE: "DBSCAN draws the clusters, for their crowded cores wind and their fringes touch.",
    LINKED: "The clusters are drawn by linking neighbours (spectral clustering), for neither "
    "k-means nor a Gaussian mixture follows their shape.",
}


def count(number: int, noun: str) -> str:
    """Return, for example, "1 row" or "2,000 rows"."""
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def verdict(result: Findings) -> str:
    """Say what was found and in which file, with all that a reader must know to quote it."""
    said = finding(result.search.found)
    if _is_unstable(result):
        said += ", but the result is unstable"
    elif result.search.close:
        said += ", but it is a close call"
    if result.forced:
        said = f"{count(result.n_clusters, 'cluster')}, as you asked. The data shows {said}"
    said = f"{said[0].upper()}{said[1:]}."
    missing, total = len(result.table) - len(result.features), len(result.table)
    if missing > MANY_LEFT_OUT * total:
        said += f" {missing / total:.0%} of the rows were left out for missing values."
    return f"{result.file}: {said}" if result.file else said


def meaning(result: Findings) -> str:
    """Say what the verdict allows a reader to conclude."""
    if result.forced:
        return "A method draws as many clusters as it is asked for, so these may not be groups."
    if result.n_clusters > 1 and result.chosen.separated:
        return "Few samples or none lie between the clusters, so nearly all clearly belong to one."
    if result.n_clusters > 1:
        return (
            "The samples are more than one lump, but some clusters run into each other. "
            "A sample near such a border could as well belong to the other side."
        )
    few = len(result.rows.searched) < FEW_ROWS
    return (
        "The samples could well be one lump. Any method will still cut them into pieces, but do "
        "not read those as groups. This does not prove that there are none: "
        + ("so few rows can show only very wide gaps." if few else "other features may show some.")
    )


def other_scaling(result: Findings) -> str:
    """Name a scaling that shows clusters where this one shows none, or more separated ones."""
    here = result.search.found.k
    for name, found in sorted(result.by_scaling.items(), key=lambda item: -item[1].k):
        if found.k > here and (here == 1 or found.separated):
            return f"Under {name} scaling there are {finding(found)}."
    return ""


def chance(result: Findings) -> str:
    """Give the evidence against chance, or the lack of it."""
    found = result.search.found
    if found.k == 1:
        return (
            "No candidate has a gap or a clear valley at every border, and none that beats the "
            "simulated tables has borders that sag enough."
        )
    said = f"Gaps part the {found.k} clusters: hardly any near neighbours lie in different ones."
    if found.clear and found.borders:
        weakest = min(border.valley for border in found.borders)
        said = (
            f"For {found.k} clusters, the weakest border is a valley of {weakest:.1f} "
            f"standard errors. A valley of {CLEAR:g} is evidence enough."
        )
    elif not found.clear:
        said = (
            f"For {found.k} clusters, the borders sag, the weakest by {found.weakest:.1f} "
            "standard errors. That counts only because the silhouette beats chance too."
        )
    if found.winds:
        return said
    return (
        f"{said} The silhouette is {found.silhouette:.2f}, and simulated tables without groups "
        f"reach {found.by_chance:.2f}."
    )


def close_call(result: Findings) -> str:
    """Name the number of clusters whose lead over chance is just about the least that counts."""
    if not (close := result.search.close):
        return ""
    return f"For {close[0].k} clusters the lead over chance is on the edge of what counts."


def stability(result: Findings) -> str:
    """Say whether other rows would have given the same answer."""
    found = ", ".join(map(str, result.resamples["clusters"]))
    said = f"Without each fifth of the rows in turn, the search found {found} clusters."
    if result.forced:
        return f"You set k = {result.n_clusters}, and a forced count is no evidence. {said}"
    steady = result.stability >= STABLE and set(result.resamples["clusters"]) == {result.n_clusters}
    word = "Unstable" if _is_unstable(result) else "Stable" if steady else "Fairly stable"
    return f"{word}. {said} Its mean agreement with this result was {result.stability:.2f}."


def _is_unstable(result: Findings) -> bool:
    changed = (result.resamples["clusters"] != result.search.found.k).sum()
    return bool(changed > 1 or (result.stability < SHAKY and not result.forced))


def traits(result: Findings) -> list[str]:
    """Name the features, up to three, in which each cluster differs most from the other rows."""
    ranks = result.features.rank(pct=True)  # which neither units nor outliers can sway
    leads = ranks.groupby(result.labels[ranks.index]).mean() - ranks.mean()
    described = []
    for _, lead in leads.iterrows():
        strongest = [name for name in lead.abs().nlargest(3).index if abs(lead[name]) > 0.1]
        words = [f"{'high' if lead[name] > 0 else 'low'} {name}" for name in strongest]
        described.append(", ".join(words) or "middling in every feature")
    return described


def names(result: Findings, rows: pd.DataFrame) -> list[str]:
    """Call `rows` of the table by the column that names them best, and by their index."""
    table, index = result.table, rows.index.get_level_values(-1)
    naming = [
        c for why in ("text", IDENTIFIER) for c, said in result.left_out.items() if said == why
    ]
    column = next((c for c in naming if table[c].nunique() > len(table) / 2), None)
    numbers = [f"row {i}" if isinstance(i, int | np.integer) else str(i) for i in index]
    if column is None:
        return numbers
    return [n if pd.isna(c) else f"{c} ({n})" for c, n in zip(rows[column], numbers, strict=True)]


def notes(result: Findings) -> list[str]:
    """List what was done to the rows and features on the way."""
    rows, prepared, total = result.rows, result.preparation, len(result.table)
    space = result.search.space
    missing, filled = total - len(result.features), int(prepared.known.isna().any(axis=1).sum())
    categories = [name for name, why in result.left_out.items() if why == CATEGORY]
    named = [name for name in result.used if name not in result.features]
    coarse = [
        name for name in result.used if name not in named and result.table[name].nunique() < 6
    ]
    said = {
        f"{count(missing, 'row')} of {total:,} had too much missing and got no cluster.": missing,
        f"Too many values are missing from {_listed(prepared.gappy)} to fill them in. Exclude "
        "such a column to keep those rows.": prepared.gappy,
        f"In {count(filled, 'row')}, missing values were taken from the most similar row.": filled,
        f"Logarithms were taken of the skewed {_listed(prepared.logged)}.": prepared.logged,
        "A category would split the table by itself, so it is a feature only if you name it "
        "among the columns to use.": categories,
        f"Each value of {_listed(named)} became a feature of 0 or 1.": named,
        f"Five values or fewer occur in {_listed(coarse)}. The steps between them do not count as "
        "gaps. Exclude a column if its numbers are codes or known classes.": coarse,
        f"{count(rows.n_copies, 'row')} repeated another, and counted once.": rows.n_copies,
        f"The search used a random sample of {len(rows.searched):,} rows, so it may miss very "
        "small groups. Every other row was then placed in its cluster.": rows.sampled,
        f"The features were reduced to {MOST_DIMENSIONS} principal components.": space.pca,
        "The scaling is local: each axis was divided by its spread among near neighbours, which "
        "the gaps between groups do not inflate.": space.scaling == LOCAL,
    }
    return [note for note, applies in said.items() if applies]


def _listed(columns: list[str]) -> str:
    return ", ".join(columns[:8]) + (f" and {len(columns) - 8} more" if len(columns) > 8 else "")
