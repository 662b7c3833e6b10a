"""What every network of an ensemble can do, and the simplest such network."""

from torch import Tensor, nn

from hilum.vision.backbones import GreyToColour, create_classifying_backbone


class Member(nn.Module):
    """One network of an ensemble. It has two halves, so that Grad-CAM can look between them."""

    def feature_maps(self, inputs: Tensor) -> Tensor:
        """The first half: from the stem's output to [batch, channel, row, column]."""
        raise NotImplementedError

    def logits(self, maps: Tensor) -> Tensor:
        """The second half: from the feature maps to [batch, label]."""
        raise NotImplementedError

    def output_layer(self) -> nn.Module:
        raise NotImplementedError

    def forward(self, inputs: Tensor) -> Tensor:
        return self.logits(self.feature_maps(inputs))


class PlainNetwork(Member):
    """A backbone whose last layer gives our labels."""

    def __init__(self, name: str, size: int, label_count: int, *, pretrained: bool) -> None:
        super().__init__()
        self.backbone = create_classifying_backbone(name, size, label_count, pretrained=pretrained)
        self.colours = GreyToColour.for_timm(self.backbone)

    def feature_maps(self, inputs: Tensor) -> Tensor:
        maps: Tensor = self.backbone.forward_features(self.colours(inputs))
        return maps

    def logits(self, maps: Tensor) -> Tensor:
        logits: Tensor = self.backbone.forward_head(maps)
        return logits

    def output_layer(self) -> nn.Module:
        layer: nn.Module = self.backbone.get_classifier()
        return layer
