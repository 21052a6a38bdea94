import numpy as np
import pytest

torch = pytest.importorskip("torch", reason="needs the neural extra")

from roadseg_ros.methods.neural import blocks, inputs, matching  # noqa: E402
from roadseg_ros.methods.neural.network import Network  # noqa: E402


@pytest.fixture(autouse=True)
def seeded():
    torch.manual_seed(0)


def test_median_pooling_is_the_median_of_each_window():
    features = torch.randn(2, 3, 5, 6)
    windows = features[:, :, :4].numpy().reshape(2, 3, 2, 2, 3, 2)
    np.testing.assert_allclose(blocks.median_pool(features), np.median(windows, (3, 5)), atol=1e-6)


def test_squeeze_and_attention_follows_equation_1():
    block = blocks.SqueezeAttention(1, 1)
    block.residual = block.attention = torch.nn.Identity()
    features = torch.tensor([[[[1.0, 2.0], [4.0, 100.0]]]])
    assert block(features).tolist() == (3 * features + 3).tolist()


@pytest.mark.parametrize(("kind", "counts"), [("paper", [8, 3]), ("plain", [0, 0])])
def test_a_saved_network_has_the_papers_blocks_or_none(kind, counts, tmp_path):
    Network("any", torch.zeros(2, 4, 8), kind).save(tmp_path / "weights", "")
    kinds = [type(module) for module in Network.load(tmp_path / "weights").modules()]
    assert [kinds.count(blocks.SqueezeAttention), kinds.count(blocks.DilatedSum)] == counts


def test_folding_the_normalisation_keeps_the_result():
    layer, features = blocks.Convolution(2, 3, dilation=2), torch.randn(4, 2, 9, 9) * 3 + 1
    layer(features)
    before = layer.eval()(features)
    layer.fold()
    torch.testing.assert_close(layer(features), before)


def test_ridge_separates_the_marked_rows_and_ignores_the_rest():
    rows = torch.eye(3).repeat(20, 1)[None]
    classifier = matching.ridge(rows, rows[..., 0], rows[..., 1])
    scores = matching.scored(torch.eye(3)[None], classifier).flatten()
    np.testing.assert_allclose(scores, [1, -1, 0], atol=0.03)


def test_thermal_units_and_gain_do_not_matter():
    levels = torch.rand(1, 1, 32, 32) * 200
    bytes_, counts = (inputs.normalised({"thermal": t}) for t in (levels, 20_000 + 9 * levels))
    torch.testing.assert_close(bytes_, counts, atol=1e-4, rtol=0)


def test_missing_depth_does_not_shift_the_rest():
    depth = torch.rand(1, 1, 8, 8) + 1
    whole = inputs.normalised({"depth": depth})["depth"]
    holed = inputs.normalised({"depth": torch.cat([depth * 1000, depth * 0], 3)})["depth"]
    torch.testing.assert_close(holed[..., :8], whole, atol=1e-4, rtol=0)
    assert not holed[:, 1, :, 8:].any()
