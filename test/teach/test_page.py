"""The page for a recording, from the pointer to the model file."""

import numpy as np
import pytest
from footage import GRASS_BOX, HEIGHT, PERSON_BOX, ROAD_BOX, WIDTH, iou, road_mask, scene
from teaching import Server, Tab, chromium

from roadseg_ros import Model

expect = pytest.importorskip("playwright.sync_api").expect


@pytest.fixture(scope="module")
def browser():
    with chromium() as browser:
        yield browser


@pytest.fixture
def server(flight, tmp_path):
    with Server(flight, "--token", cwd=tmp_path) as server:
        yield server


@pytest.fixture
def tab(browser, server):
    with Tab(browser, server.url, (WIDTH, HEIGHT)) as tab:
        yield tab


def saved_samples(tab, tmp_path):
    tab.page.keyboard.press("Control+s")
    expect(tab.page.locator("#keeping")).to_have_text("Saved")
    return Model.load(tmp_path / "flight.npz").samples


def tinted(tab, index):
    picture = tab.picture().astype(int)
    return np.minimum(picture[..., 0], picture[..., 2]) - scene(index)[..., ::2].min(axis=2) > 35


def teach_road(tab):
    tab.box(ROAD_BOX)
    tab.box(GRASS_BOX, shift=True)


def test_drawing_teaches_the_frame_that_is_shown(tab, tmp_path):
    expect(tab.page.locator("#notice")).to_contain_text("Drag a box over some road")
    tab.page.locator("#scrub").fill("3")
    tab.wait_for("index", 3)
    teach_road(tab)
    tab.page.keyboard.press("ArrowRight")
    tab.wait_for("index", 4)
    assert iou(tinted(tab, 4), road_mask(4)) > 0.8
    tab.page.keyboard.press("p")
    tab.page.keyboard.press("x")
    tab.drag((136, 96), (144, 104), (136, 104))
    road, grass, stroke = saved_samples(tab, tmp_path)
    assert [(s.positive, s.region.box) for s in (road, grass)] == [
        (True, ROAD_BOX),
        (False, GRASS_BOX),
    ]
    assert np.array_equal(road.frame.color, scene(3))
    assert np.array_equal(stroke.frame.color, scene(4))
    painted = stroke.region.mask((WIDTH, HEIGHT))
    assert (stroke.positive, painted[100, 140], painted[94, 146]) == (False, True, False)


def test_samples_are_shown_visited_removed_and_restored(tab, tmp_path):
    page, items = tab.page, tab.page.locator("#samples li")
    teach_road(tab)
    expect(items).to_have_text(["not road×", "road×"])
    for picture in (items.first.locator("img"), page.locator("#histogram")):
        expect(picture).not_to_have_js_property("naturalWidth", 0)
    page.keyboard.press("Shift+ArrowRight")
    tab.wait_for("index", 10)
    items.first.locator("img").click()
    tab.wait_for("index", 0)
    with tab.editing():
        items.last.get_by_label("Remove this sample").click()
    assert not tinted(tab, 0)[90:].any()
    with tab.editing():
        page.keyboard.press("z")
    expect(items).to_have_text(["not road×", "road×"])
    tab.press_along((10, 10), (40, 40))
    page.keyboard.press("Escape")
    page.mouse.up()
    assert [sample.id for sample in saved_samples(tab, tmp_path)] == [1, 2]


def test_views_playing_and_the_least_sure_place(tab):
    teach_road(tab)
    tab.box(PERSON_BOX, shift=True)
    tab.page.wait_for_selector('#strip[data-done="true"]')
    tab.page.keyboard.press("n")
    tab.wait_for("index", 14)
    expect(tab.page.locator("#notice")).to_contain_text("unlike every sample")
    tab.page.keyboard.press("Space")
    tab.wait_for("index", 19)
    expect(tab.page.locator("body")).not_to_have_class("is-playing")
    pictures = [tab.picture()]
    for key, view in (("2", "probability"), ("3", "outline"), ("4", "camera")):
        tab.page.keyboard.press(key)
        tab.wait_for("view", view)
        pictures.append(tab.picture())
    changed = [np.abs(picture.astype(int) - scene(19)).max(axis=2) > 40 for picture in pictures]
    mask, probability, outline, camera = (area.mean() for area in changed)
    assert camera < outline < mask < probability


def test_a_second_target_has_its_own_colour_and_its_name_stays_text(tab, tmp_path):
    name = "<img src=x onerror=alert(1)> & 人"
    teach_road(tab)
    tab.page.get_by_label("A new target's name").fill(name)
    tab.page.keyboard.press("Enter")
    tab.box(PERSON_BOX)
    tab.box(GRASS_BOX, shift=True)
    expect(tab.page.locator("#targets button")).to_have_text(["road", name])
    expect(tab.page.locator("#samples li").first).to_contain_text(f"not {name}")
    blue, green, red = tab.picture()[100, 140]
    assert blue < 60 < green < red
    tab.page.keyboard.press("t")
    expect(tab.page.locator("#target-name")).to_have_text("road")
    assert [sample.target for sample in saved_samples(tab, tmp_path)] == ["road"] * 2 + [name] * 2


def test_a_finger_draws_on_a_tablet(browser, server, tmp_path):
    tablet = {"viewport": {"width": 768, "height": 1024}, "has_touch": True, "is_mobile": True}
    with Tab(browser, server.url, (WIDTH, HEIGHT), **tablet) as tab:
        screen = tab.page.context.new_cdp_session(tab.page)
        tab.page.get_by_role("button", name="background").tap()
        with tab.editing():
            for kind, points in (("Start", [(5, 20)]), ("Move", [(35, 80)]), ("End", [])):
                fingers = [dict(zip("xy", tab.on_screen(*point), strict=True)) for point in points]
                screen.send(
                    "Input.dispatchTouchEvent", {"type": f"touch{kind}", "touchPoints": fingers}
                )
        assert tab.page.evaluate("document.documentElement.scrollWidth") == 768
        (sample,) = saved_samples(tab, tmp_path)
    assert (sample.positive, sample.region.box) == (False, GRASS_BOX)


def test_closing_the_tab_loses_no_sample_and_a_lost_server_is_noticed(browser, server, tmp_path):
    with Tab(browser, server.url, (WIDTH, HEIGHT)) as tab:
        tab.press_along((55, 20), (80, 80))
        with tab.page.expect_request("**/api/add"):
            tab.page.mouse.up()
    with Tab(browser, server.url, (WIDTH, HEIGHT)) as tab:
        expect(tab.page.locator("#samples li")).to_have_count(1)
        assert server.stop() == 0
        expect(tab.page.locator("#notice")).to_contain_text("does not answer")
    assert len(Model.load(tmp_path / "flight.npz").samples) == 1
