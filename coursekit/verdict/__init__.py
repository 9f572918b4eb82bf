"""Are these clusters real? `assess` answers for a table, and `command.report` for a file.

In the order of the work: `preparing`, `rows` and `space` make the samples, `drawing` proposes
clusters, `borders/` and `chance` test each `candidate`, `search` picks one, `findings` holds it,
and `report/` tells it.
"""
