import io
import json
import random
import resource
import signal
import zipfile

import numpy as np
import pytest
from scenes import scene, taught

from roadseg_ros import Frame, Model, ModelError, Segmenter
from roadseg_ros.model.format import MANIFEST, decode


def entries_of(path):
    with zipfile.ZipFile(path) as archive:
        return {name: archive.read(name) for name in archive.namelist()}


def pack(path, entries):
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, data in entries.items():
            archive.writestr(name, data)


@pytest.fixture
def small(tmp_path):
    image = scene(size=(8, 6))
    model = Model("hs", beta=0.7)
    model.add_sample(Frame(image, image[..., 0], image[..., 1] / 9, stamp=3.5), box=(1, 1, 3, 2))
    model.add_sample(image, positive=False, target="köprü")
    model.save(tmp_path / "small.npz")
    return tmp_path / "small.npz"


def test_a_loaded_model_segments_and_saves_alike(tmp_path):
    model = taught(Model.load("general"))
    model.save(tmp_path / "a.npz")
    loaded = Model.load(tmp_path / "a.npz")
    loaded.save(tmp_path / "b.npz")
    assert (tmp_path / "a.npz").read_bytes() == (tmp_path / "b.npz").read_bytes()
    results = [Segmenter(each).segment(scene(seed=1)) for each in (model, loaded)]
    assert np.array_equal(results[0].probability, results[1].probability)


def test_everything_is_kept_and_nothing_is_pickled(small):
    model = Model.load(small)
    assert (model.method, model.settings["beta"], model.targets) == ("hs", 0.7, ("road", "köprü"))
    frame = model.samples[0].frame
    assert (frame.stamp, list(frame.images)) == (3.5, ["color", "thermal", "depth"])
    with np.load(small, allow_pickle=False) as archive:
        assert len([archive[name] for name in archive]) == 7


def test_a_full_disk_leaves_the_old_file(small):
    before = small.read_bytes()
    limits = resource.getrlimit(resource.RLIMIT_FSIZE)
    handler = signal.signal(signal.SIGXFSZ, signal.SIG_IGN)
    resource.setrlimit(resource.RLIMIT_FSIZE, (100_000, limits[1]))
    try:
        with pytest.raises(ModelError, match="cannot write"):
            taught(Model()).save(small)
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, limits)
        signal.signal(signal.SIGXFSZ, handler)
    assert small.read_bytes() == before
    assert list(small.parent.iterdir()) == [small]


def test_a_missing_model_lists_the_shipped_ones():
    with pytest.raises(ModelError, match=r"no model file 'asfalt'.*asphalt"):
        Model.load("asfalt")


def test_a_newer_format_asks_for_an_upgrade(small):
    pack(small, {MANIFEST: json.dumps({"format_version": 99})})
    with pytest.raises(ModelError, match=r"version 99.*upgrade"):
        Model.load(small)


def test_small_files_that_claim_to_be_huge_are_refused(small):
    entries = entries_of(small)
    name = next(name for name in entries if name.endswith("color.npy"))
    header = io.BytesIO()
    claim = {"descr": "|u1", "fortran_order": False, "shape": (10**6, 10**6, 3)}
    np.lib.format.write_array_header_1_0(header, claim)
    for forged, cause in ((header.getvalue(), "wrong length"), (bytes(2**25), "claims")):
        pack(small, entries | {name: forged})
        with pytest.raises(ModelError, match=cause):
            Model.load(small)


def test_a_pickle_is_never_loaded(small):
    entries, pickled = entries_of(small), io.BytesIO()
    np.save(pickled, np.array([{}], dtype=object))
    pack(
        small,
        {name: data if name == MANIFEST else pickled.getvalue() for name, data in entries.items()},
    )
    with pytest.raises(ModelError, match="plain numbers"):
        Model.load(small)


def damaged(data, chance):
    data = bytearray(data)
    for _ in range(chance.randint(1, 3)):
        data[chance.randrange(len(data))] = chance.randrange(256)
    return bytes(data[: chance.randrange(len(data))] if chance.random() < 0.1 else data)


def with_odd_value(node, chance):
    if isinstance(node, dict | list) and node and chance.random() < 0.9:
        key = chance.choice(list(node) if isinstance(node, dict) else range(len(node)))
        node[key] = with_odd_value(node[key], chance)
        return node
    return chance.choice(
        [None, -1, 0, 7, 10**400, 1e308, float("nan"), "", "x", [], {}, [[]], True]
    )


@pytest.mark.filterwarnings("ignore::DeprecationWarning", "ignore::SyntaxWarning")
def test_damage_gives_a_whole_model_or_a_model_error(small):
    chance, whole, entries, refused = random.Random(0), small.read_bytes(), entries_of(small), 0
    for case in range(10_000):
        try:
            if case % 3 == 0:
                small.write_bytes(damaged(whole, chance))
                assert len(Model.load(small).samples) == 2
            elif case % 3 == 1:
                name = chance.choice(list(entries))
                decode((entries | {name: damaged(entries[name], chance)}).__getitem__)
            else:
                manifest = with_odd_value(json.loads(entries[MANIFEST]), chance)
                state = decode((entries | {MANIFEST: json.dumps(manifest).encode()}).__getitem__)
                Segmenter(Model.from_state(state)).segment(scene(size=(8, 6)))
        except ModelError:
            refused += 1
    assert 5000 < refused < 10_000
