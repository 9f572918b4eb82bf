"""Pictures. Each function draws a given result on a given axes, or on a new figure.

Loading this layer sets Matplotlib's style, so a student's own plots match the course's.
"""

from coursekit.plot.chance import gap_curve, line_up, null_distribution
from coursekit.plot.charts import bars, score_table, shares, strips
from coursekit.plot.figures import panels, show
from coursekit.plot.scatter import classes, clusters, pairs, point_names, projection
from coursekit.plot.style import projector
from coursekit.plot.unsupervised import decision_chart, images

__all__ = [
    "bars",
    "classes",
    "clusters",
    "decision_chart",
    "gap_curve",
    "images",
    "line_up",
    "null_distribution",
    "pairs",
    "panels",
    "point_names",
    "projection",
    "projector",
    "score_table",
    "shares",
    "show",
    "strips",
]
