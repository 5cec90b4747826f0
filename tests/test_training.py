import shutil

import numpy as np
import pytest

from tests.support import ROOT, absent

pytestmark = pytest.mark.training


@pytest.fixture(autouse=True)
def torch():
    try:
        import torch
    except ImportError:
        absent("the train extra is not installed; `make test-training` installs it")
    return torch


def test_one_command_trains_resumes_and_exports(cli, tmp_path, torch):
    cli(
        "dataset",
        "generate",
        tmp_path / "set",
        "--deck",
        "standard",
        "--layout",
        "row",
        "--count",
        3,
        "--size",
        800,
        "--harshness",
        0,
    )
    arguments = (
        "--minutes",
        0.01,
        "--out",
        tmp_path / "run",
        "--start",
        tmp_path / "none",
        "--photos",
        tmp_path / "set",
        "--no-gather",
        "--no-imagenet",
    )
    assert "reader: starting anew" in cli("train", *arguments).err
    before = torch.load(tmp_path / "run/locator.pt")
    ran = cli("train", "locator", *arguments)
    after = torch.load(tmp_path / "run/locator.pt")
    assert (ran.status, "resuming" in ran.err, after["examples"] > before["examples"]) == (
        0,
        True,
        True,
    )
    assert not torch.equal(before["weights"]["head.bias"], after["weights"]["head.bias"])
    assert (
        cli("evaluate", tmp_path / "set", "--models", tmp_path / "run", "--json").json[
            "exact_hands"
        ][1]
        == 3
    )


def test_real_photos_become_scenes(cli, tmp_path):
    from cardtally.models.loader import SHIPPED
    from cardtally.models.training.real_photos import load_real_photos

    cli(
        "dataset",
        "generate",
        tmp_path / "set",
        "--deck",
        "standard",
        "--layout",
        "single",
        "--count",
        3,
        "--size",
        800,
        "--harshness",
        0,
    )
    assert len(load_real_photos([tmp_path / "set"], SHIPPED).scenes) == 3


@pytest.mark.parametrize(
    ("name", "shape"), [("locator", (1, 3, 96, 128)), ("reader", (2, 3, 64, 48))]
)
def test_the_shipped_models_are_the_kept_weights_and_the_check_can_fail(
    name, shape, torch, tmp_path
):
    from cardtally.models.training import checkpoints, networks
    from cardtally.models.training.export import ParityError, check_parity

    network, inputs = (
        getattr(networks, name.title())(),
        np.random.default_rng(0).normal(size=shape).astype(np.float32),
    )
    checkpoints.load(network, ROOT / f"weights/{name}.pt")
    shipped = shutil.copy(ROOT / f"cardtally/models/{name}.onnx", tmp_path / "model.onnx")
    assert check_parity(network, shipped, inputs) < 1e-3
    with torch.no_grad():
        network.head.bias[0] += 0.01
    with pytest.raises(ParityError):
        check_parity(network, shipped, inputs)


def test_the_measuring_sets_are_refused(cli, tmp_path):
    assert (
        "for measuring"
        in cli("train", "--photos", tmp_path / "eval/standard-hands", "--out", tmp_path).refusal
    )
