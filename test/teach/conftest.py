import pytest
from footage import save, scene


@pytest.fixture
def flight(tmp_path):
    """Twenty pictures, of which the fifteenth shows something else."""
    for index in range(20):
        image = scene(index)
        save(tmp_path / f"flight/{index}.png", 255 - image if index == 14 else image)
    return tmp_path / "flight"
