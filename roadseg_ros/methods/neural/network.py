"""The trained part of the method, and its file."""

from __future__ import annotations

from dataclasses import dataclass
from pathlib import Path

from safetensors import SafetensorError, safe_open
from safetensors.torch import save
from torch import Tensor, nn, zeros
from torch.nn import functional

from ...atomic import atomic_write
from ...errors import ModelError
from .blocks import make_plain
from .decoder import DETAILS_A_TOKEN, Decoder
from .encoder import Encoder, Encoding
from .matching import Matcher, ridge
from .registration import Registration


@dataclass(frozen=True, eq=False)
class Reference:
    """All that the network keeps of one target's samples. Its size is fixed."""

    matcher: Matcher
    classifiers: dict[str, Tensor]


def detail_classifier(details: Tensor, marks: Tensor) -> Tensor:
    """The classifier of one sensor's details; zero if none of them is marked positive."""
    positive, negative, unmarked = (marks / DETAILS_A_TOKEN).unbind(2)
    return ridge(details, positive, negative + 0.02 * unmarked) * positive.any(1)[:, None, None]


class Network(nn.Module):
    def __init__(self, backbone_name: str, position_axes: Tensor, blocks: str = "paper") -> None:
        super().__init__()
        self.backbone_name, self.blocks = backbone_name, blocks
        self.token_shape = position_axes.shape[0], position_axes.shape[2]
        self.register_buffer("position_axes", position_axes.clone())
        self.encoder = Encoder()
        self.registration = Registration(*self.token_shape)
        self.decoder = Decoder()
        if blocks == "plain":
            make_plain(self)

    def placeless(self, tokens: Tensor) -> Tensor:
        """The backbone's tokens without their position in the frame."""
        position = tokens.transpose(1, 2) @ self.position_axes.mT @ self.position_axes
        return functional.normalize(tokens - position.transpose(1, 2), dim=3)

    def forward(self, tokens: Tensor, encoding: Encoding, reference: Reference) -> list[Tensor]:
        """The target's logits, (batch, 1, h, w), from the coarsest to the working size."""
        features, coarse = self.registration(tokens, encoding.levels[16], reference.matcher)
        return coarse + self.decoder(features, coarse[-1], encoding, reference.classifiers)

    def save(self, path: Path, recipe: str) -> None:
        notes = {"backbone": self.backbone_name, "blocks": self.blocks, "recipe": recipe}
        write_tensors(path, self.state_dict(), notes)

    @classmethod
    def load(cls, path: Path) -> Network:
        tensors, notes = read_tensors(path)
        try:
            network = cls(notes["backbone"], zeros(tensors["position_axes"].shape), notes["blocks"])
            network.load_state_dict(tensors)
        except (KeyError, IndexError, RuntimeError) as error:
            raise ModelError(f"{path} holds no weights of this version's network") from error
        if not all(tensor.isfinite().all() for tensor in tensors.values()):
            raise ModelError(f"{path} holds weights that are not finite")
        return network


def write_tensors(path: Path, tensors: dict[str, Tensor], notes: dict[str, str]) -> None:
    with atomic_write(path) as file:
        file.write(save({name: t.cpu().contiguous() for name, t in tensors.items()}, notes))


def read_tensors(path: Path) -> tuple[dict[str, Tensor], dict[str, str]]:
    try:
        with safe_open(path, "pt") as file:
            names = file.keys()
            return {name: file.get_tensor(name).clone() for name in names}, file.metadata() or {}
    except (OSError, SafetensorError) as error:
        raise ModelError(f"cannot read the weights {path}: {error}") from error
