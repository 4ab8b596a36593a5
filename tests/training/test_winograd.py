import pytest
import torch

from vision.training.winograd import quickened


def outputs_and_slopes(layer, maps):
    maps = maps.clone().requires_grad_()
    layer.zero_grad()
    result = layer(maps)
    result.sin().sum().backward()
    return result, maps.grad, layer.weight.grad.clone()


@pytest.mark.parametrize("side", [6, 12, 5])
def test_a_quickened_layer_gives_pytorchs_outputs_and_gradients(side):
    torch.manual_seed(0)
    layer, maps = torch.nn.Conv2d(96, 40, 3, padding=1, bias=False), torch.randn(3, 96, side, side)
    with quickened(layer):
        quick = outputs_and_slopes(layer, maps)
    usual = outputs_and_slopes(layer, maps)
    torch.testing.assert_close(quick, usual, atol=2e-3, rtol=1e-3)
    assert (quick[0].grad_fn.name() == usual[0].grad_fn.name()) == (side == 5)
