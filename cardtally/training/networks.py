"""The locator, the reader, the embedder and the judge."""

import os

import torch
from torch import Tensor, nn
from torch.nn import functional

from cardtally.models import spec

os.environ.setdefault("YOLO_OFFLINE", "true")
os.environ.setdefault("YOLO_AUTOINSTALL", "false")
from ultralytics.nn.modules import SPPF, Bottleneck, Conv


def _doubled(features: Tensor) -> Tensor:
    return functional.interpolate(features, scale_factor=2.0)


class Locator(nn.Module):
    """Finds card corners, and from each the directions and lengths of its two edges."""

    def __init__(self) -> None:
        super().__init__()
        self.to4 = nn.Sequential(Conv(3, 16, 3, 2), Conv(16, 32, 3, 2), Bottleneck(32, 32))
        self.to8 = nn.Sequential(Conv(32, 64, 3, 2), Bottleneck(64, 64, e=1))
        self.to16 = nn.Sequential(
            Conv(64, 128, 3, 2), Bottleneck(128, 128, e=1), Bottleneck(128, 128)
        )
        self.to32 = nn.Sequential(Conv(128, 128, 3, 2), Bottleneck(128, 128, e=2), SPPF(128, 128))
        self.at16 = nn.Sequential(Conv(128, 96, 3), Bottleneck(96, 96, e=1), Conv(96, 64, 1))
        self.at8 = nn.Sequential(Conv(64, 64, 3), Conv(64, 32, 3))
        self.at4 = Conv(32, 32, 3)
        self.head = nn.Conv2d(32, spec.LOCATOR_CHANNELS, 1)
        for module in self.modules():
            if isinstance(module, Conv) and isinstance(module.act, nn.SiLU):
                module.act = nn.ReLU(inplace=True)  # fuses with the convolution; SiLU does not
        with torch.no_grad():
            self.head.weight *= 0.1
            self.head.get_parameter("bias").zero_()[[spec.HEAT, spec.HIDDEN]] = -4

    def forward(self, images: Tensor) -> Tensor:
        at4 = self.to4(images)
        at8 = self.to8(at4)
        at16 = self.to16(at8)
        at16 = self.at16(at16 + _doubled(self.to32(at16)))
        at8 = self.at8(at8 + _doubled(at16))
        maps: Tensor = self.head(self.at4(at4 + _doubled(at8)))
        return maps


class _Block(nn.Module):
    """ResNet's basic block, with the parameter names of its published weights."""

    def __init__(self, inputs: int, outputs: int) -> None:
        super().__init__()
        stride = outputs // inputs
        self.conv1 = nn.Conv2d(inputs, outputs, 3, stride, 1, bias=False)
        self.bn1 = nn.BatchNorm2d(outputs)
        self.conv2 = nn.Conv2d(outputs, outputs, 3, 1, 1, bias=False)
        self.bn2 = nn.BatchNorm2d(outputs)
        self.downsample = nn.Sequential()
        if stride > 1:
            self.downsample.extend(
                [nn.Conv2d(inputs, outputs, 1, stride, bias=False), nn.BatchNorm2d(outputs)]
            )

    def forward(self, features: Tensor) -> Tensor:
        inner = self.bn1(self.conv1(features)).relu_()
        outer: Tensor = self.bn2(self.conv2(inner)) + self.downsample(features)
        return outer.relu_()


class ResNetStart(nn.Module):
    """The first layers of ResNet-18, with the parameter names of its published weights."""

    def __init__(self) -> None:
        super().__init__()
        self.conv1 = nn.Conv2d(3, 64, 7, 2, 3, bias=False)
        self.bn1 = nn.BatchNorm2d(64)
        self.layer1 = nn.Sequential(_Block(64, 64))

    def start(self, crops: Tensor) -> Tensor:
        # The same values as pooling first, but the exported network runs quicker.
        pooled = functional.max_pool2d(self.bn1(self.conv1(crops)).relu_(), 3, 2, 1)
        features: Tensor = self.layer1(pooled)
        return features

    def load_imagenet(self) -> None:
        """Start from ImageNet weights, fetched from huggingface.co."""
        from huggingface_hub import hf_hub_download
        from safetensors.torch import load_file

        weights = load_file(hf_hub_download("timm/resnet18.a1_in1k", "model.safetensors"))
        self.load_state_dict(weights, strict=False)


class Reader(ResNetStart):
    """Reads one upright corner or one whole face: four blocks of ResNet-18 under a dense head."""

    def __init__(self) -> None:
        super().__init__()
        self.layer2 = nn.Sequential(_Block(64, 128), _Block(128, 128))
        self.layer3 = nn.Sequential(_Block(128, 256))
        cells = (spec.CROP_HEIGHT // 16) * (spec.CROP_WIDTH // 16)
        # No pooling: in a fan only its place tells a card's index from its neighbour's.
        self.dense = nn.Sequential(
            nn.Conv2d(256, 128, 1, bias=False),
            nn.BatchNorm2d(128),
            nn.ReLU(),
            nn.Flatten(),
            nn.Linear(128 * cells, 256, bias=False),
            nn.BatchNorm1d(256),
            nn.ReLU(),
        )
        self.head = nn.Linear(256, spec.READER_COLUMNS)
        # The first filters suit any picture, and their gradients are the dearest to compute.
        for layer in (self.conv1, self.bn1):
            layer.requires_grad_(False)

    def forward(self, crops: Tensor) -> Tensor:
        columns: Tensor = self.head(self.dense(self.layer3(self.layer2(self.start(crops)))))
        return columns


class Embedder(ResNetStart):
    """Describes each part of a face by a vector: two blocks of ResNet-18 under two convolutions."""

    def __init__(self) -> None:
        super().__init__()
        self.layer2 = nn.Sequential(_Block(64, 128))
        self.cells = nn.Sequential(
            nn.Conv2d(128, 128, 4, 2, 1, bias=False), nn.BatchNorm2d(128), nn.ReLU()
        )
        self.head = nn.Conv2d(128, spec.EMBEDDER_CHANNELS, 1)

    def forward(self, faces: Tensor) -> Tensor:
        maps: Tensor = self.head(self.cells(self.layer2(self.start(faces))))
        return maps


class _Exchange(nn.Module):
    """Each outline hears from its neighbours, and keeps the strongest of each message."""

    def __init__(self, width: int) -> None:
        super().__init__()
        self.pair = nn.Linear(spec.PAIR_FEATURES, width)
        self.own, self.other = (nn.Linear(width, width, bias=False) for _ in range(2))
        self.message = nn.Sequential(nn.ReLU(), nn.Linear(width, width), nn.ReLU())
        self.update = nn.Sequential(
            nn.Linear(2 * width, width), nn.ReLU(), nn.Dropout(0.1), nn.Linear(width, width)
        )

    def forward(self, states: Tensor, others: Tensor, pairs: Tensor) -> Tensor:
        heard = self.pair(pairs) + self.own(states)[:, None] + self.other(states)[others]
        strongest = (self.message(heard) * pairs[..., :1]).max(dim=1).values
        change: Tensor = self.update(torch.cat([states, strongest], dim=1))
        return states + change


class Judge(nn.Module):
    """Weighs the outlines of one photo against each other."""

    def __init__(self, width: int = 48) -> None:
        super().__init__()
        self.own = nn.Sequential(
            nn.Linear(spec.OWN_FEATURES, width), nn.ReLU(), nn.Linear(width, width)
        )
        self.exchanges = nn.ModuleList(_Exchange(width) for _ in range(3))
        self.head = nn.Linear(width, spec.JUDGE_COLUMNS)
        for parameter in self.head.parameters():
            nn.init.zeros_(parameter)

    def forward(self, features: Tensor) -> Tensor:
        first_pair = spec.OWN_FEATURES + spec.NEIGHBOURS
        rows = torch.arange(features.shape[0], device=features.device)[:, None]
        others = rows + features[:, spec.OWN_FEATURES : first_pair].long()
        pairs = features[:, first_pair:].reshape(-1, spec.NEIGHBOURS, spec.PAIR_FEATURES)
        states = self.own(features[:, : spec.OWN_FEATURES])
        for exchange in self.exchanges:
            states = exchange(states, others, pairs)
        columns: Tensor = self.head(states.relu())
        return columns


NETWORKS: dict[str, type[nn.Module]] = {
    "locator": Locator,
    "reader": Reader,
    "embedder": Embedder,
    "judge": Judge,
}
