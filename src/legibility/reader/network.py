"""Two layers of 6×6 shared-weight fields, 2 pixels apart, and a group of outputs a letter."""

from dataclasses import dataclass
from typing import Literal

import torch
from torch import Tensor, nn
from torch.nn import functional

from legibility.errors import InputError, within
from legibility.observer.devices import Device
from legibility.reader.materials import LETTER_PX, MAX_FIELD, ROWS

RecipeName = Literal["modern", "period"]
_FIELD, _STRIDE = 6, 2


@dataclass(frozen=True, kw_only=True)
class Design:
    letters: int = 4
    """Read in one fixation."""
    fixated: int = 3
    """Which of them the eye is on, from 1."""
    maps: int = 18
    recipe: RecipeName = "modern"
    saccades: bool = False
    """The network also learns where its letters lie, and the next one, so it can move its eye."""

    def __post_init__(self) -> None:
        within("number of letters", self.letters, 1, MAX_FIELD)
        within("letter fixated", self.fixated, 1, self.letters)
        within("number of maps", self.maps, 1, 128)
        if self.recipe not in ("modern", "period"):
            raise InputError(f"the recipe must be modern or period, not {self.recipe!r}")

    @property
    def width_px(self) -> int:
        return LETTER_PX * self.letters

    @property
    def fixation_px(self) -> int:
        """From the window's left edge: 10 for the first letter and 40 for the third."""
        return 10 + 15 * (self.fixated - 1)


def _outputs(inputs: int) -> int:
    return (inputs - _FIELD) // _STRIDE + 1


def _placements(rows: int) -> Tensor:
    """[output row, input row, row of the field]: 1 where they meet."""
    tops = _STRIDE * torch.arange(_outputs(rows))[:, None, None]
    return (torch.arange(rows)[:, None] == tops + torch.arange(_FIELD)).float()


class Network(nn.Module):
    """Computes what two strided convolutions do, as two large matrix products.

    A window is only 20 rows high, so the rows are folded into the channels. Convolution kernels
    waste most of a vector register on 18 maps; these products don't.
    """

    first_rows: Tensor
    second_rows: Tensor
    usual_places: Tensor

    def __init__(self, design: Design, classes: int) -> None:
        super().__init__()
        self.design, self.classes = design, classes
        self.first = nn.Conv2d(1, design.maps, _FIELD, _STRIDE)
        self.second = nn.Conv2d(design.maps, design.maps, _FIELD, _STRIDE)
        units = design.maps * _outputs(_outputs(ROWS)) * _outputs(_outputs(design.width_px))
        places = (design.letters + 1) * design.saccades
        self.output = nn.Linear(units, design.letters * classes + places)
        self.register_buffer("first_rows", _placements(ROWS), persistent=False)
        self.register_buffer("second_rows", _placements(_outputs(ROWS)), persistent=False)
        usual = 9.0 * (torch.arange(places) - design.fixated + 1)
        self.register_buffer("usual_places", usual, persistent=False)
        if design.recipe == "period":  # sigmoids stall without these
            with torch.no_grad():
                self.first.weight *= 3
                self.second.weight *= 3
                self.output.bias[: design.letters * classes] = -3.3

    def forward(self, windows: Tensor) -> tuple[Tensor, Tensor]:
        """From ink (batch, columns × rows): logits (batch, letters, classes), and places.

        Places are pixels from the fixation. The products take the windows' precision.
        """
        batch, dtype, maps = len(windows), windows.dtype, self.design.maps
        activate = torch.sigmoid_ if self.design.recipe == "period" else torch.relu_

        fields = windows.unfold(1, _FIELD * ROWS, _STRIDE * ROWS).flatten(0, 1)
        weights = torch.einsum("ryk,okx->roxy", self.first_rows, self.first.weight[:, 0])
        bias = _bias(self.first).repeat(len(weights))
        hidden = functional.linear(fields, weights.reshape(len(bias), -1).to(dtype), bias.to(dtype))

        # Every pair of columns meets the left, middle and right thirds of the second field.
        thirds = self.second.weight.view(maps, maps, _FIELD, 3, _STRIDE)
        weights = (
            torch.einsum("ryk,oiktx->troxyi", self.second_rows, thirds).flatten(0, 2).flatten(1)
        )
        parts = functional.linear(activate(hidden).view(-1, weights.shape[1]), weights.to(dtype))
        left, middle, right = parts.view(batch, -1, 3, len(weights) // 3).unbind(2)
        bias = _bias(self.second).repeat(len(self.second_rows)).to(dtype)
        hidden = activate(left[:, :-2] + middle[:, 1:-1] + right[:, 2:] + bias).flatten(1)

        out = functional.linear(hidden, self.output.weight.to(dtype), self.output.bias.to(dtype))
        logits, places = out.float().tensor_split([self.design.letters * self.classes], dim=1)
        return logits.view(batch, -1, self.classes), places + self.usual_places


def _bias(layer: nn.Conv2d) -> Tensor:
    assert layer.bias is not None
    return layer.bias


def checked_device(name: str) -> torch.device:
    return torch.device(Device.named(name).place)
