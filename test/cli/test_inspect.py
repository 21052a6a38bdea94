import json

from footage import PERSON_BOX, ROAD_BOX, load, scene

from roadseg_ros import Model


def test_the_samples_are_listed_in_pixels_of_the_full_frame(roadseg):
    model = Model("hs")
    model.add_sample(scene().repeat(8, 0).repeat(8, 1), box=(400, 200, 100, 60), target="Straße")
    model.save("big.npz")
    assert "400,200,100,60" in roadseg("inspect", "big.npz").out.splitlines()[-1]
    found = json.loads(roadseg("inspect", "big.npz", "--json").out)
    assert (found["targets"], found["settings"]["hue_bins"]) == (["Straße"], 100)
    assert found["samples"][0]["frame_size"] == [1280, 960]


def test_the_picture_has_a_card_for_each_step(roadseg, site, tmp_path):
    site.add_sample(scene(), box=PERSON_BOX, target="person")
    site.save("two.npz")
    roadseg("inspect", "site.npz", "-o", "three.png")
    roadseg("inspect", "two.npz", "--target", "person", "-o", "two.png")
    assert 2 * len(load(tmp_path / "three.png")) == 3 * len(load(tmp_path / "two.png"))
    roadseg("inspect", "site.npz", "-o", "two.png", fails="--overwrite")
    roadseg("inspect", "site.npz", "--target", "car", fails="no target 'car'")


def test_a_shipped_model_shows_its_prior(roadseg, tmp_path):
    assert "prior:" in roadseg("inspect", "general", "-o", "prior.png").out
    assert load(tmp_path / "prior.png").max() > 200


def test_a_model_without_positives_has_no_picture(roadseg):
    model = Model()
    model.add_sample(scene(), box=ROAD_BOX, positive=False)
    model.save("empty.npz")
    roadseg("inspect", "empty.npz", "-o", "a.png", fails="no histogram")
