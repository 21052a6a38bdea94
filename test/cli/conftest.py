from types import SimpleNamespace

import pytest
from footage import taught_model

from roadseg_ros.cli import main


@pytest.fixture
def roadseg(tmp_path, monkeypatch, capfd):
    """Runs the command in a scratch folder. `fails` is text of the one-line error it must give."""
    monkeypatch.chdir(tmp_path)

    def run(*arguments, fails=None):
        capfd.readouterr()
        try:
            code = main([str(argument) for argument in arguments])
        except SystemExit as stop:
            code = stop.code
        out, err = capfd.readouterr()
        assert (code != 0) == (fails is not None), err
        if fails is not None:
            assert fails in err
            assert err.count("\n") == 1
        return SimpleNamespace(code=code, out=out, err=err)

    return run


@pytest.fixture
def site(tmp_path):
    """site.npz, in the scratch folder."""
    model = taught_model()
    model.save(tmp_path / "site.npz")
    return model
