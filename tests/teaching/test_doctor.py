import pytest

from coursekit.teaching.doctor import doctor


def test_a_sound_installation_is_ready(capsys):
    assert doctor() == "Ready for class."
    assert [line.split()[0] for line in capsys.readouterr().out.splitlines()] == ["ok"] * 7


def test_each_fault_comes_with_its_remedy(tmp_path, monkeypatch, capsys):
    (tmp_path / "labconfig").mkdir()
    disabled = b'{"disabledExtensions": {"@deathbeds/jupyterlab-deck": true}}'
    (tmp_path / "labconfig/page_config.json").write_bytes(disabled)
    (tmp_path / "pandas.py").write_bytes(b"raise ImportError('half installed')")
    monkeypatch.setenv("JUPYTER_CONFIG_PATH", str(tmp_path))
    monkeypatch.setenv("PYTHONPATH", str(tmp_path))
    with pytest.raises(ValueError, match="Not ready"):
        doctor()
    report = capsys.readouterr().out
    assert "jupyter labextension enable @deathbeds/jupyterlab-deck" in report
    assert "FAILED  data: ImportError: half installed\n        The package" in report
