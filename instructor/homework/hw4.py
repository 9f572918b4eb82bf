"""The key of homework 4: solutions, known mistakes, hidden cases and the rubric."""

import numpy as np

import coursekit as ck
from coursekit.homework import Written, function, properties, value

# 1. Two estimates with a pen


@value(points=2, check=properties.hopkins_parts)
def hopkins_parts(samples, picked, spots):
    u = sum(min(abs(spot - sample) for sample in samples) for spot in spots)
    w = sum(min(abs(one - other) for other in samples if other != one) for one in picked)
    return u, w, u / (u + w)


@hopkins_parts.mistake(lesson=7)
def upside_down(samples, picked, spots):
    """Your statistic has w on top. Clumps leave the spots far from any sample, and H near 1."""
    u, w, statistic = hopkins_parts(samples, picked, spots)
    return u, w, 1 - statistic


@hopkins_parts.mistake(lesson=7)
def own_neighbour(samples, picked, spots):
    """A picked sample is not its own neighbour. Measure to the nearest of the other seven."""
    return hopkins_parts(samples, picked, spots)[0], 0, 1


@value(points=1, check=properties.full_seconds)
def full_seconds(size, full_size, kmeans_seconds, tree_seconds):
    return kmeans_seconds * full_size / size, tree_seconds * (full_size / size) ** 2


@full_seconds.mistake(lesson=13)
def both_linear(size, full_size, kmeans_seconds, tree_seconds):
    """You let both times grow in step with the samples. Hierarchical clustering looks at every
    pair of samples: what does twice the samples do to the number of pairs?"""
    return kmeans_seconds * full_size / size, tree_seconds * full_size / size


# 2. Build the kit


@function(
    points=2,
    probes=[([5.0, 2.0, 2.0, 1.0], 0.8), ([0.4, 0.05, 0.05], 0.7), ([8, 4, 2, 2], 0.75)],
    hidden=[
        ([9.0, 7.0, 3.0, 0.6, 0.4], 0.9),
        ([0.2, 0.1, 0.06, 0.04], 0.6),
        ([16, 8, 4, 4], 0.5),
        ([3.0, 3.0, 3.0, 3.0], 0.99),
    ],
)
def dimensions_needed(variances, share):
    return int(np.argmax(np.cumsum(variances) >= share * variances.sum())) + 1


@dimensions_needed.mistake(lesson=5)
def counted_from_zero(variances, share):
    """You are one short: that is the position of the last axis needed, counted from 0."""
    return dimensions_needed(variances, share) - 1


@dimensions_needed.mistake(lesson=5)
def not_shares(variances, share):
    """You compare the variances themselves with `share`. They need not add up to 1."""
    return np.argmax(np.cumsum(variances) >= share) + 1


@dimensions_needed.mistake(lesson=5)
def share_exceeded(variances, share):
    """Reaching `share` exactly is enough."""
    return dimensions_needed(variances, share + 1e-9)


@function(
    points=2,
    probes=[
        ([[0, 1], [1, 5], [5, 0], [20, 9], [22, 14], [29, 8]], [0, 0, 0, 1, 1, 1]),
        ([[1.0], [9.0], [2.0], [30.0], [6.5]], [3, 1, 3, 7, 3]),
    ],
    hidden=[
        ([[3, 9, 1], [4, 2, 2], [8, 8, 0], [0, 1, 7], [9, 3, 3], [2, 2, 9]], [1, 0, 1, 0, 1, 0]),
        ([[0.5, 4.0], [1.0, -3.0], [7.0, 2.0], [8.0, 2.5], [15.0, 0.0]], [5, 5, 2, 2, 2]),
    ],
)
def leftover(X, labels):
    def spread(rows):
        return np.abs(rows - np.median(rows, axis=0)).sum()

    return sum(spread(X[labels == label]) for label in np.unique(labels)) / spread(X)


def share_left(spread, X, labels):
    return sum(spread(X[labels == label]) for label in np.unique(labels)) / spread(X)


@leftover.mistake(lesson=7)
def inertia(X, labels):
    """You add up squared distances to means, as inertia does. Use city blocks and medians."""
    return share_left(lambda rows: ((rows - rows.mean(axis=0)) ** 2).sum(), X, labels)


@leftover.mistake(lesson=7)
def means(X, labels):
    """You measure to the means. The centre that goes with the city-block distance is the median."""
    return share_left(lambda rows: np.abs(rows - rows.mean(axis=0)).sum(), X, labels)


@leftover.mistake(lesson=7)
def no_axis(X, labels):
    """You take one median of all a cluster's numbers. Each feature needs its own: give `axis`."""
    return share_left(lambda rows: np.abs(rows - np.median(rows)).sum(), X, labels)


@leftover.mistake(lesson=7)
def labels_assumed(X, labels):
    """You take the clusters to be numbered 0, 1, 2 and so on. Use the labels that do occur."""
    return sum(spread(X[labels == label]) for label in range(len(set(labels)))) / spread(X)


@leftover.mistake(lesson=7)
def clusters_repeated(X, labels):
    """You count a cluster once for each of its samples. Loop over the different labels only."""
    return sum(spread(X[labels == label]) for label in labels) / spread(X)


def spread(rows):
    return np.abs(rows - np.median(rows, axis=0)).sum()


@function(
    points=2,
    probes=[
        (0.35, [0.5, 0.2, 0.6, 0.4, 0.7, 0.9]),
        (0.1, [0.5, 0.6, 0.4]),
        (0.5, [0.5, 0.8, 0.5, 0.9]),
    ],
    hidden=[
        (0.62, [0.7, 0.61, 0.8, 0.55, 0.9, 0.66, 0.75]),
        (2.0, [3.0, 4.0, 2.5, 6.0, 5.0]),
        (4, [4, 1, 9, 4, 7, 8, 6, 5]),
    ],
)
def p_value(score, chance_scores):
    return (1 + np.sum(chance_scores <= score)) / (1 + len(chance_scores))


@p_value.mistake(lesson=7)
def wrong_tail(score, chance_scores):
    """You count the higher scores, as one would for the silhouette. Here lower is better."""
    return p_value(-score, -chance_scores)


@p_value.mistake(lesson=7)
def own_score_left_out(score, chance_scores):
    """Count your own score too, above and below the line. A few simulations can never show that
    something is impossible, so a p-value is never 0."""
    return np.mean(chance_scores <= score)


@p_value.mistake(lesson=7)
def ties_left_out(score, chance_scores):
    """A simulated score that equals yours is at least as good as yours."""
    return p_value(score - 1e-9, chance_scores)


@function(
    points=2,
    probes=[([0, 0, 0, 1, 1, 2], [0, 0, 1, 1, 1, 1]), ([0, 0, 1, 1, 2], [7, 7, 0, 0, 1])],
    hidden=[
        ([0, 1, 0, 2, 1, 0, 2, 2], [1, 1, 1, 0, 2, 1, 0, 2]),
        ([4, 4, 9, 9, 9], [1, 1, 0, 0, 0]),
        ([0, 0, 1, 1], [0, 1, 0, 1]),
    ],
)
def pair_agreement(a, b):
    pairs = np.triu_indices(len(a), 1)
    in_a, in_b = (a[:, None] == a)[pairs], (b[:, None] == b)[pairs]
    return np.sum(in_a & in_b) / np.sum(in_a | in_b)


@pair_agreement.mistake(lesson=13)
def labels_compared(a, b):
    """You compare the labels themselves, but cluster 0 of one run may be cluster 2 of the next.
    Ask of each pair of samples whether it is together."""
    return np.mean(a == b)


@pair_agreement.mistake(lesson=13)
def paired_with_itself(a, b):
    """You pair each sample with itself too, which always agrees. A pair takes two samples."""
    in_a, in_b = a[:, None] == a, b[:, None] == b
    return np.sum(in_a & in_b) / np.sum(in_a | in_b)


@pair_agreement.mistake(lesson=13)
def rand_index(a, b):
    """You also count the pairs that are apart in both, which gives the Rand index. Leave them out
    of both counts."""
    return np.mean(((a[:, None] == a) == (b[:, None] == b))[np.triu_indices(len(a), 1)])


# 3. Investigate


@value(points=4, check=properties.group_counts)
def group_counts(tables):
    # The sheet's procedure takes a hundred clusterings. On these tables, this agrees with it.
    counts = []
    for table in tables.values():
        X = ck.scale(np.array(table), "standard")
        tree = ck.AgglomerativeClustering(linkage="ward").fit(X).hierarchy_
        score, k = max((ck.silhouette_score(X, tree.cut(k)), k) for k in range(2, 8))
        counts.append(k if score > 0.65 else 1)
    return counts


@group_counts.mistake(lesson=7)
def clusters_taken_as_proof(tables):
    """You find groups in every table. The silhouette picks a best k even for pure noise: did each
    table really beat its lookalikes?"""
    return np.maximum(group_counts(tables), 2)


@group_counts.mistake(lesson=7)
def nothing_accepted(tables):
    """You accept no table. With 19 lookalikes p cannot fall below 0.05, so `<` asks too much.
    And is a lower `leftover` the better one in your code?"""
    return [1] * len(tables)


@group_counts.mistake(lesson=7)
def zero_for_none(tables):
    """A table without groups is one lump, so give 1 for it."""
    return [count if count > 1 else 0 for count in group_counts(tables)]


# 4. Report

report = Written(
    points=5,
    rubric="""\
One point for each:

- An accepted table, with its k, its leftover beside the lookalikes', and its p-value.
- A rejected table, with what made it look clustered. Usually this is the long lump, which k-means
  halves with a silhouette near 0.5; its lookalikes are halved just as well.
- Agreement between runs is not proof: the lump is cut in much the same place each time, and single
  random starts can disagree on real groups. Accept any reading that fits the student's figures.
- The verdicts of `ck.assess` are reported and compared with the student's own.
- A real limit, such as: the verdict depends on the features, scaling and null model chosen; no
  evidence of groups is not proof of none; real groups need not be useful ones.""",
)
