from datetime import datetime

import pytest
from sklearn.metrics import silhouette_score

import coursekit as ck

SAVED = "nimi;paino ä\n" + "".join(f"r{x};{x},5\n" for x in (0, 1, 2, 10, 11, 12))


def upload(explorer, content):
    file = {"name": "oma.csv", "content": memoryview(content), "last_modified": datetime.now()}
    file |= {"type": "text/csv", "size": len(content)}
    explorer.controls["upload"].value = (file,)


def test_a_file_beside_the_notebook_can_be_picked(tmp_path, monkeypatch):
    (tmp_path / "oma.csv").write_text(SAVED, encoding="cp1252")
    monkeypatch.chdir(tmp_path)
    explorer = ck.explore.FileExplorer()
    explorer.controls["file"].value, explorer.controls["k"].value = "oma.csv", 2
    score = silhouette_score(explorer.table[["paino ä"]], [0, 0, 0, 1, 1, 1])
    assert explorer.caption.endswith(f"6 of 6 rows. k = 2, standard: silhouette {score:.2f}.")


def test_a_mended_upload_replaces_a_faulty_one():
    explorer = ck.explore.FileExplorer()
    with pytest.raises(ValueError, match="decimal"):
        upload(explorer, b"town;income\nIi;1,234")
    assert "decimal" in explorer.error
    upload(explorer, SAVED.encode())
    assert not explorer.error
    assert explorer.table.shape == (6, 2)
