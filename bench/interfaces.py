"""Times whole commands through the CLI, Python and C++, on inputs drawn from a seed.

Start-up, reading, sampling and printing all count. It runs what is in build/, after
`scripts/test` and `scripts/build library_call`.
"""

import argparse
import math
import random
import subprocess
import sys
import tempfile
import time
import warnings
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

BUILD = Path(__file__).resolve().parents[1] / "build"


@dataclass(frozen=True)
class Case:
    name: str
    scene: str
    """A built-in name, or TOML."""
    options: str
    small: str
    large: str
    command: str = "run"


def random_table(draw: random.Random, corners: int, disks: int) -> str:
    angles = [2 * math.pi * (i + draw.uniform(0, 0.8)) / corners for i in range(corners)]
    radii = [draw.uniform(0.8, 1) for _ in angles]
    vertices = [[r * math.cos(a), r * math.sin(a)] for r, a in zip(radii, angles, strict=True)]
    text = f"[[obstacle]]\ntype = 'polygon'\nvertices = {vertices}\n"
    for _ in range(disks):
        center = [draw.uniform(-0.45, 0.45), draw.uniform(-0.45, 0.45)]
        radius = draw.uniform(0.05, 0.15) / math.sqrt(disks)
        text += f"[[obstacle]]\ntype = 'circle'\ncenter = {center}\nradius = {radius}\n"
    return text


def wavy_wall(draw: random.Random) -> str:
    waves = [
        f"{draw.uniform(0, 0.2) / k**2}*cos({k}*theta + {draw.random()})" for k in range(2, 22)
    ]
    return f"[[obstacle]]\ntype = 'polar'\nr = '1 + {' + '.join(waves)}'\n"


def wells(draw: random.Random) -> str:
    terms = [f"exp(-9*((x - {draw.random()})^2 + (y - {draw.random()})^2))" for _ in range(8)]
    return f"[particle]\npotential = '-0.2*({' + '.join(terms)})'\n" + random_table(draw, 5, 0)


def gas(draw: random.Random, count: int, dimensions: int) -> str:
    box = [count ** (1 / dimensions) * draw.uniform(1.4, 1.8) for _ in range(dimensions)]
    return f"[spheres]\nbox = {box}\n[[ball]]\ncount = {count}\nradius = [0.3, 0.5]\nspeed = 1\n"


def cases(draw: random.Random) -> Iterator[Case]:
    few = "members=100"
    yield Case("7 corners, 3 disks", random_table(draw, 7, 3), "", few, "members=1e5")
    yield Case("41 corners, 37 disks", random_table(draw, 41, 37), "", few, "members=2e4")
    yield Case("501 corners, 3001 disks", random_table(draw, 501, 3001), "", few, "members=5e3")
    yield Case("wall of 20 waves", wavy_wall(draw), "", few, "members=1e4")
    yield Case("8 wells", wells(draw), "time=10", "members=10", "members=3e3")
    for count, dimensions in ((37, 2), (333, 3)):
        scene = gas(draw, count, dimensions)
        yield Case(f"{count} balls", scene, "collisions=1e4", "members=1", "members=200")
    yield Case("4096² bins", "mushroom", "observe=boundary-map bins=4096", few, "members=5e4")
    start = f"start=0.1,0.2,{draw.random()},0.7"
    yield Case("one orbit", "sinai", start, "collisions=1e3", "collisions=5e7")
    yield Case("its portion", "sinai", start, "collisions=1e3", "collisions=2e7", "portion")
    yield Case("escape", "leaky-stadium", "observe=escape", few, "members=5e5")
    for scene, options, sweep in (
        ("stadium", "members=4 collisions=100", "l=0.5:1.5"),
        ("pool", "", "angle=-0.5:0.5"),
        ("tree", "steps=200", "wavelength=50:500"),
    ):
        yield Case(
            f"tiny points of {scene}", scene, options, f"sweep={sweep}:10", f"sweep={sweep}:1e5"
        )


def seconds_of(command: str, scene: str, options: dict[str, str]) -> tuple[float, float, float]:
    """Through the CLI, Python and C++. They must agree on the digest."""
    import carom

    flags = [word for name, value in options.items() for word in (f"--{name}", value)]
    began = time.perf_counter()
    printed = subprocess.run(
        [str(BUILD / "carom"), command, scene, *flags], check=True, capture_output=True
    ).stdout
    by_cli = time.perf_counter() - began

    began = time.perf_counter()
    digest = getattr(carom, command)(scene, **options).digest
    by_python = time.perf_counter() - began

    words = [word.removeprefix("--") for word in flags]
    reply = subprocess.check_output(
        [str(BUILD / "library_call"), command, scene, *words], text=True
    )
    by_library, its_digest = reply.split()
    if its_digest != digest or digest.encode() not in printed:
        sys.exit(f"the digests of {scene} differ")
    return by_cli, by_python, float(by_library)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("word", nargs="?", default="", help="only cases with this in their name")
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--options", default="device=cpu threads=1", help="for every case")
    given = parser.parse_args()
    sys.path.insert(0, str(BUILD / "python"))
    warnings.simplefilter("ignore")

    print(f"{'seconds':<28}{'':<7}{'CLI':>9}{'Python':>9}{'C++':>9}")
    with tempfile.TemporaryDirectory() as folder:
        for case in cases(random.Random(given.seed)):
            if given.word not in case.name:
                continue
            scene = case.scene
            if "\n" in scene:
                scene = f"{folder}/scene.toml"
                Path(scene).write_text(case.scene)
            for size, words in (("small", case.small), ("large", case.large)):
                pairs = f"{given.options} {case.options} {words}".split()
                seconds = seconds_of(case.command, scene, dict(p.split("=", 1) for p in pairs))
                cells = "".join(f"{each:>9.4f}" for each in seconds)
                print(f"{case.name:<28}{size:<7}{cells}", flush=True)


if __name__ == "__main__":
    main()
