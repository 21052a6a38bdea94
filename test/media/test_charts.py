import numpy as np
from footage import ROAD, ROAD_BOX, scene

from roadseg_ros import Model
from roadseg_ros.media.charts import histogram_picture, learning_sheet, sample_picture


def test_a_full_bin_is_drawn_in_its_place_and_colour():
    table = np.zeros((90, 4), np.float32)
    table[30, 3] = 1
    picture = histogram_picture(table, (180, 100))
    rows, columns = np.nonzero(picture.max(axis=2) == 255)
    assert (set(columns), rows.min(), rows.max()) == ({60, 61}, 0, 12)
    assert picture[0, 60].argmax() == 1


def test_a_thumbnail_dims_all_but_the_sample():
    model = Model()
    model.add_sample(scene(), box=ROAD_BOX)
    picture = sample_picture(model.samples[0], (80, 60))
    assert np.abs(picture[30, 40].astype(int) - ROAD).max() < 6
    assert picture[:, :20].max() < 60


def test_subtracting_a_sample_from_itself_empties_the_last_histogram():
    model = Model("hs")
    for positive in (True, False):
        model.add_sample(scene(), box=ROAD_BOX, positive=positive)
    cards = np.vsplit(learning_sheet(model.state, ["road"]), 2)
    lit = [[cell[35:185].max() > 200 for cell in np.hsplit(card, 4)[2:]] for card in cards]
    assert lit == [[False, True], [True, False]]
