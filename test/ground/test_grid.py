import tracemalloc

import numpy as np

from roadseg_ros.ground.grid import ACTIVE_TILES, MEMORY, TILE, RoadGrid
from roadseg_ros.ground.road_map import occupancy, outlines
from roadseg_ros.ground.view import CERTAIN, Patch


def patch(corner, signs):
    return Patch(np.array(corner), (np.array(signs) * CERTAIN).astype(np.int16), 0.2)


def read(grid, like):
    return grid.read(like.corner, like.end).cells


def fly(grid, tiles, first=1):
    for index in range(first, first + tiles):
        grid.add(patch((index * TILE, 9 * TILE), np.ones((TILE, TILE))), 0.1)


def test_cells_come_back_as_they_were_across_tiles_and_after_packing():
    signs = np.random.default_rng(0).integers(-1, 2, (300, 200))
    grid, view = RoadGrid(0.2), patch((-150, -77), signs)
    grid.add(view, 0.1)
    assert (read(grid, view) == signs).all()
    fly(grid, ACTIVE_TILES)
    assert (read(grid, view) == signs).all()
    grid.add(patch((-150, -77), -signs), 0.1)
    assert (read(grid, view) == signs).all()


def test_a_passing_vehicle_is_outvoted_but_a_correction_wins():
    grid, road, other = RoadGrid(0.2), patch((0, 0), [[1] * 8] * 8), patch((0, 0), [[-1] * 8] * 8)
    for _ in range(1000):
        grid.add(road, 0.1)
    grid.add(other, 1.0)
    assert (read(grid, road) == 1).all()
    grid.add(other, MEMORY)
    assert (read(grid, road) == -1).all()


def test_memory_is_bounded_and_the_oldest_tiles_go_first():
    grid = RoadGrid(0.2, max_tiles=1000)
    tracemalloc.start()
    fly(grid, 1000)
    full = tracemalloc.get_traced_memory()[0]
    fly(grid, 1000, first=1001)
    later = tracemalloc.get_traced_memory()[0]
    tracemalloc.stop()
    assert later < 1.02 * full < 10e6
    assert grid.forgotten == 1000
    assert min(grid.tiles) == (1001, 9)


def test_occupancy_is_what_nav2_expects():
    window = Patch(np.zeros(2), np.array([[1, -1, 0]], np.int8), 0.2)
    assert occupancy(window).tolist() == [[0, 100, -1]]


def test_outlines_have_the_road_and_its_holes_but_no_specks():
    cells = np.full((100, 200), -1, np.int8)
    cells[10:60, 20:180], cells[25:45, 90:120], cells[80:83, 5:8] = 1, -1, 1
    road, hole = outlines(Patch(np.array([1000, 0]), cells, 0.2))
    assert np.allclose([road.min(0), road.max(0)], [(204, 2), (236, 12)], atol=0.15)
    assert np.allclose([hole.min(0), hole.max(0)], [(218, 5), (224, 9)], atol=0.15)
