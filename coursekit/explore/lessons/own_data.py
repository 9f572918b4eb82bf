"""k-means on a table that the student picks or uploads."""

from contextlib import suppress
from functools import lru_cache
from pathlib import Path
from typing import Any, ClassVar

import pandas as pd
from matplotlib.axes import Axes

from coursekit import plot
from coursekit.explore.colors import ColorKeeper
from coursekit.explore.controls import menu, scaling_slider, slider
from coursekit.explore.explorer import Explorer
from coursekit.explore.lessons.views import MOST_CLUSTERS, fixed_view
from coursekit.explore.upload import Upload
from coursekit.files import course_folder
from coursekit.methods.clustering.kmeans import KMeans
from coursekit.methods.scaling import scale
from coursekit.methods.validation.silhouette import silhouette_score
from coursekit.tables.features import FEWEST_ROWS, choose_features, short_labels
from coursekit.tables.reading import SIZE_LIMIT, SUFFIXES, read_with_notices, tables_in

EXAMPLES = ("penguins.csv", "ames_house_sales.csv")
MOST_ROWS = 1500  # for the sliders to follow at once


class FileExplorer(Explorer):
    """Pick a file in the notebook's folder or upload one, then move the k and scaling sliders.

    `reading` holds any options that `read_table` asks for. Running the cell again keeps the
    uploads and the chosen file.
    """

    _uploads: ClassVar[dict[str, bytes]] = {}
    _chosen: ClassVar[str] = ""

    def __init__(self, **reading: Any) -> None:
        self._reading, self._keep_colors = reading, ColorKeeper()
        self._prepared = lru_cache(4)(self._prepare)
        self._sources: dict[str, Path | bytes] = {
            **{f"example: {name}": course_folder("data") / name for name in EXAMPLES},
            **{path.name: path for path in tables_in(Path.cwd())},
            **self._uploads,
        }
        upload = Upload(",".join(SUFFIXES), SIZE_LIMIT + 1)  # enough to see that it is too much
        upload.observe(self._take_upload, "value")  # first, so that the next frame shows it
        files, chosen = menu(self._sources), self._chosen
        files.observe(lambda change: setattr(FileExplorer, "_chosen", change.new), "value")
        super().__init__(
            self._draw_clusters,
            alt="The chosen file's samples, coloured by k-means cluster.",
            file=files,
            upload=upload,
            k=slider(range(1, MOST_CLUSTERS + 1), 3),
            scaling=scaling_slider("standard"),
        )
        if chosen in self._sources:
            with suppress(ValueError):  # it shows in the picture's place, under the controls
                files.value = chosen

    @property
    def table(self) -> pd.DataFrame:
        """The whole table of the chosen file, as the file is now."""
        return self._read(self.controls["file"].value)[0]

    def _take_upload(self, change: Any) -> None:
        name, files = f"uploaded: {change.new[0]}", self.controls["file"]
        self._sources[name] = self._uploads[name] = change.new[1]
        files.options = list(self._sources)
        files.value = name

    def _read(self, file: str) -> tuple[pd.DataFrame, list[str]]:
        options = {} if file.startswith("example: ") else self._reading
        table, notices = read_with_notices(self._sources[file], **options)
        table.attrs.setdefault("file", file.removeprefix("uploaded: "))
        return table, notices

    def _prepare(self, file: str, _version: object) -> tuple[pd.DataFrame, pd.DataFrame, str]:
        """Return the samples to cluster, their places in the picture, and a word on them."""
        table, notices = self._read(file)
        features = choose_features(table)[0].dropna()
        if len(features) < FEWEST_ROWS:
            raise ValueError(f"Only {len(features)} row(s) have every value. Try ck.assess.")
        samples = features.sample(min(len(features), MOST_ROWS), random_state=0).sort_index()
        said = f"{samples.shape[1]} feature(s), {len(samples):,} of {len(table):,} rows."
        view = fixed_view(samples, None)
        view = view.set_axis(short_labels(list(view.columns)), axis=1)
        return samples, view, " ".join([*notices, f"{table.attrs['file']}: {said}"])

    def _draw_clusters(self, ax: Axes, file: str, upload: object, k: int, scaling: str) -> str:
        source = self._sources[file]
        version = source.stat().st_mtime_ns if isinstance(source, Path) else source
        samples, view, said = self._prepared(file, version)
        Z = scale(samples.to_numpy(), scaling)
        labels = KMeans(k, random_state=0).fit_predict(Z)
        plot.clusters(view, labels, colors=self._keep_colors(labels), equal=False, ax=ax)
        score = f": silhouette {silhouette_score(Z, labels):.2f}" if 1 < k < len(Z) else ""
        return f"{said} k = {k}, {scaling}{score}."
