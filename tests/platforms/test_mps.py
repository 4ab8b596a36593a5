"""Apple's GPU gives wrong numbers in the channels-last layout. A stand-in claims to be one."""

from types import SimpleNamespace

import pytest


@pytest.mark.parametrize("is_mps", [False, True])
def test_training_avoids_channels_last_only_there(tmp_path, monkeypatch, is_mps):
    torch = pytest.importorskip("torch", reason="the train extra is not installed")
    from vision.training.loop import Schedule, train

    monkeypatch.setattr(torch.nn.Parameter, "is_mps", is_mps, raising=False)
    net = torch.nn.Conv2d(3, 2, 3)
    dataset = SimpleNamespace(draw=lambda rng: torch.ones(3, 4, 4))

    def loss(net, batch):
        return {"size": net(torch.stack(batch)).square().mean()}

    train(net, dataset, loss, Schedule(1, 0.1, steps=1), tmp_path / "net.safetensors", print)
    assert net.weight.is_contiguous(memory_format=torch.channels_last) != is_mps
