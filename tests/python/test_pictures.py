import html.parser
from pathlib import Path
from xml.etree import ElementTree

import numpy as np
import pytest
from matplotlib import pyplot
from PIL import Image

import carom

pytestmark = pytest.mark.filterwarnings("ignore::carom.RunWarning")
NAME = "<script>&\"'$\\x$"


@pytest.mark.parametrize("scene", carom.show())
def test_every_scene_draws_in_every_way(scene):
    picture = carom.plot(scene, "scene.png", width=300)
    picture.save("scene.svg")
    assert Image.open("scene.png").width == 300
    assert len(np.unique(Image.open("scene.png"))) > 100
    assert ElementTree.parse("scene.svg").getroot()[0].text.startswith(scene)
    assert picture.draw()[0].get_xlim() == (picture.panels[0].x.low, picture.panels[0].x.high)
    pyplot.close()


@pytest.mark.parametrize(
    "command, scene, options, first",
    [
        (
            carom.run,
            "two-door-sinai",
            {"starts": "grid:30x20", "observe": "escape,lyapunov"},
            "basins",
        ),
        (
            carom.run,
            "lorentz",
            {"members": 50, "observe": "diffusion,recurrence,flight-times"},
            "recurrence_times",
        ),
        (
            carom.run,
            "hard-disks",
            {"members": 1, "time": 2, "observe": "speeds,density,energy"},
            "density",
        ),
        (carom.run, "tree", {"steps": 3000, "observe": "phase-space,section"}, "portraits_TLLLL"),
        (
            carom.run,
            "tree",
            {"observe": "period,section", "sweep": {"wavelength": "9:20:7", "scale": "0.5:0.6:7"}},
            "bifurcations_TLLLL",
        ),
        (carom.run, "tree", {"members": 2, "steps": 3000, "observe": "section"}, "section_TLLLL"),
        (carom.run, "pool", {"gradient": "x0", "sweep": {"angle": "0:1:3"}}, "loss"),
        (carom.portion, "mushroom", {"start": "0.05,0.3,0.6,0.8", "box": 0.1}, "visited_boxes"),
    ],
)
def test_a_folder_has_its_pictures_and_loads_as_it_was(command, scene, options, first, cli):
    result = command(scene, out="out", **options)
    assert next(iter(result.pictures)) == first
    loaded = carom.load("out")
    assert loaded.summary() == result.summary()
    for name, picture in loaded.pictures.items():
        picture.save("again.png")
        assert Path("again.png").read_bytes() == Path(f"out/{name}.png").read_bytes()
        picture.draw()[0].figure.canvas.draw()
        pyplot.close()
    cli("plot", "out", "-o", "first.png")
    assert Path("first.png").read_bytes() == Path(f"out/{first}.png").read_bytes()


def test_a_map_has_its_cells_where_its_axes_say():
    picture = carom.plot("rectangle", "map.png", start=(0.1, 0.9, 1, 0), observe="density", bins=4)
    pixels = np.asarray(Image.open("map.png").convert("RGB"), int)
    column = np.ptp(pixels[:, pixels.shape[1] // 3], axis=1) > 30
    assert np.isfinite(picture.panels[0].raster.values).sum(axis=1).tolist() == [0, 0, 0, 4]
    assert column.sum() > 50 and not column[len(column) // 3 :].any()


def test_names_stay_text():
    scene = carom.Scene.parse(carom.show("two-door-sinai").replace('"left"', f"'''{NAME}'''"), NAME)
    result = carom.run(scene, starts="grid:9x9", observe="escape", out="out")
    result.pictures["basins"].save("basins.svg")
    assert NAME in ElementTree.parse("basins.svg").getroot().itertext()
    result.draw()[0].figure.canvas.draw()

    class Page(html.parser.HTMLParser):
        text = ""

        def handle_starttag(self, tag, attributes):
            assert tag not in ("script", "link")
            assert dict(attributes).get("src", "data:").startswith("data:")

        def handle_data(self, data):
            self.text += data

    page = Page()
    page.feed(Path("out/report.html").read_text())
    assert f"escaped_by_{NAME}" in page.text


def test_a_gif_has_its_frames(cli):
    cli("plot", "pool", "--frames", "9", "--width", "200", "-o", "pool.gif")
    gif = Image.open("pool.gif")
    assert (gif.n_frames, gif.width, gif.info["loop"]) == (9, 200, 0)
    gif.seek(8)
    assert gif.convert("RGB").getpixel((0, 0)) == (255, 255, 255)


def test_plot_refuses_before_it_works(cli):
    assert "-o FILE" in cli("plot", "stadium", status=2)
    assert ".png, .svg or .gif" in cli("plot", "stadium", "-o", "a.jpg", status=2)
    assert "cannot be written" in cli("plot", "stadium", "-o", "none/a.png", status=2)
    Path("summary.json").write_text("{}")
    assert "no summary" in cli("plot", ".", "-o", "a.png", status=2)
    assert "of a result" in cli("plot", ".", "-n", "1", "-o", "a.png", status=2)
