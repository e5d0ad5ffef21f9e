import _thread
import gc
import json
import math
import multiprocessing
import pickle
import threading
from pathlib import Path

import numpy as np
import pytest

import carom


def test_run_gives_the_summary_of_the_command_line(cli):
    words = "run sinai -n 300 --collisions 50 --set r=0.3 --observe lyapunov,density --bins 8x4"
    printed = json.loads(cli(*words.split(), "--json"))
    result = carom.run(
        "sinai",
        members=3e2,
        collisions=50,
        set={"r": 0.3},
        observe=["lyapunov", "density"],
        bins=(8, 4),
        seed=None,
    )
    assert result.summary() | {"timing": 0} == printed | {"timing": 0, "warnings": []}
    assert result["lyapunov"].error == printed["results"]["lyapunov"]["error"]
    assert result.counts["collisions"] == 15000 and "lyapunov" in result


def test_scenes_come_from_names_files_and_objects():
    corners = np.array([[0, 0], [2, 0], [2, 1], [0, 1]])
    tables = {
        "parameters": {"r": np.float32(0.125)},
        "obstacle": [
            {"type": "polygon", "vertices": corners},
            {"type": "circle", "center": (1, 0.5), "radius": "r"},
        ],
    }
    scene = carom.Scene(tables, r=0.25)
    Path("table.toml").write_text(scene.text)
    exact = math.pi * (2 - math.pi / 16) / (6 + math.pi / 2)
    for same in scene, pickle.loads(pickle.dumps(scene)), carom.Scene(Path("table.toml"), r="1/4"):
        assert carom.run(same, members=1)["santalo_mean_free_time"].value == pytest.approx(exact)
    assert carom.run(tables, members=1).parameters == {"r": 0.125}
    assert carom.Scene.parse(carom.show("stadium")).text.startswith("# " + carom.show()["stadium"])


def test_arrays_are_views_that_outlive_their_result():
    result = carom.run("stadium", members=10, observe="boundary-map", bins=(8, 4))
    array = result.arrays["boundary_map"]
    assert np.shares_memory(array.values, result._core.arrays()["boundary_map"].values)
    del result
    gc.collect()
    assert array.values.shape == (4, 8) and np.asarray(array).sum() == 10_000
    assert list(array.edges) == ["sin_phi", "arc_length"] and array.edges["sin_phi"][-1] == 1


def test_starts_come_from_any_array():
    starts = np.array([[0.5, 0.25, 1, 0.5], [0.25, 0.5, -1, 2]])
    np.save("starts.npy", starts)
    digest = carom.run("stadium", starts=Path("starts.npy")).digest
    for same in starts, np.asfortranarray(starts), starts.astype("f4"), starts.tolist():
        assert carom.run("stadium", starts=same).digest == digest
    assert np.shares_memory(carom.options._rows_of(starts), starts)
    with pytest.raises(carom.InputError, match="3 columns"):
        carom.run("stadium", starts=starts[:, :3])
    with pytest.raises(carom.InputError, match=r"starts\[1\].*not finite"):
        carom.run("stadium", starts=[starts[0], [0, math.nan, 1, 1]])


def test_trace_gives_columns():
    orbit = carom.trace("rectangle", start=(0.5, 0.5, 1, 0), collisions=3)
    assert orbit["t"].tolist() == [0.5, 1.5, 2.5] and orbit["obstacle"].dtype == np.int64
    assert carom.trace("tree", steps=9, nodes=["TR", "T"])["body"].tolist() == ["TR", "T"]
    assert carom.trace("box", time=1)["vz"].shape == (50,)


def test_sweeps_have_points_and_a_table():
    result = carom.run("circle", members=10, sweep={"r": np.array([1, 2.5])})
    assert [point.parameters["r"] for point in result.sweep] == [1, 2.5]
    assert result.tables["sweep"]["santalo_mean_free_time"][1] == pytest.approx(1.25 * math.pi)


def test_other_commands():
    assert all(check.passed for check in carom.validate("circle", members=10).checks)
    assert carom.portion("sinai", members=50)["chaotic_fraction_map"].value == 1
    assert carom.devices().isas[0] == "portable"
    assert carom.bench("diffuse circle", isa="portable")[0]["collisions_per_second"] > 0


def test_errors_are_exceptions_and_warnings_are_warnings():
    with pytest.raises(carom.InputError, match="did you mean 'stadium'"):
        carom.run("stadum")
    with pytest.raises(TypeError, match="'every'"):
        carom.run("stadium", every=1)
    with pytest.raises(carom.RunFailed, match="blew up") as failure:
        carom.run("tree", set={"damping": -1})
    assert failure.value.result.counts["singular"] == 1
    with pytest.warns(carom.RunWarning, match="did not repeat") as caught:
        carom.run("tree", steps=10)
    assert caught[0].filename == __file__


@pytest.mark.parametrize(
    "command, scene, options",
    [
        (carom.run, "stadium", {"members": 1e13}),
        (carom.trace, "tree", {"steps": 1e13}),
    ],
)
def test_ctrl_c_stops_a_run_that_holds_no_gil(command, scene, options):
    # The timer's thread can run only if the GIL is free.
    threading.Timer(0.2, _thread.interrupt_main).start()
    with pytest.raises(KeyboardInterrupt):
        command(scene, **options)


def test_a_run_goes_on_after_ctrl_c(tmp_path):
    job = {"members": 8e3, "isa": "portable", "threads": 1}

    def interrupt(_share):
        raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        carom.run("stadium", out=tmp_path, progress=interrupt, **job)
    with pytest.raises(carom.InputError, match="resume"):
        carom.run("stadium", out=tmp_path, **job)
    resumed = carom.run("stadium", out=tmp_path, resume=True, checkpoint_every=0.1, **job)
    assert resumed.digest == carom.run("stadium", members=8e3).digest


def digest_of_a_run():
    return carom.run("stadium", members=500).digest


def test_runs_in_a_forked_process():
    digest = digest_of_a_run()
    with multiprocessing.get_context("fork").Pool(1) as pool:
        assert pool.apply_async(digest_of_a_run).get(60) == digest


def test_dlpack_carries_arrays_to_a_gpu_and_back():
    starts = np.array([[0.5, 0.25, 1, 0.5]])
    if not carom.devices().gpus:
        with pytest.raises(RuntimeError, match="NVIDIA|CUDA"):
            carom.to_gpu(starts)
        pytest.skip("no GPU")
    assert (
        carom.run("stadium", starts=carom.to_gpu(starts)).digest
        == carom.run("stadium", starts=starts).digest
    )
