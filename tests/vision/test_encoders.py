"""Hugging Face encoders of each kind, tiny and with random weights."""

import json

import pytest
import torch
import transformers

from hilum.errors import InputError
from hilum.vision.classifier import make_stem
from hilum.vision.recipe import Recipe

pytestmark = pytest.mark.slow

TEXT = {"hidden_size": 8, "intermediate_size": 8, "num_hidden_layers": 3, "num_attention_heads": 1}
VISION = TEXT | {"image_size": 32, "patch_size": 4}
SETTINGS = {
    "dinov2": VISION,
    "dinov2_with_registers": VISION,
    "vit": VISION | {"num_channels": 1},
    "vit_mae": VISION,
    "clip": {"vision_config": VISION, "text_config": TEXT},
    "resnet": {"embedding_size": 8, "hidden_sizes": [8, 8, 8], "depths": [1, 1, 1]},
}


def save(folder, kind, settings):
    torch.manual_seed(0)
    transformers.AutoModel.from_config(transformers.AutoConfig.for_model(kind, **settings)).save_pretrained(folder)


def stem_of(folder, **options):
    return make_stem(Recipe(network="frozen", backbone=str(folder), size=48), pretrained=True, **options)


@pytest.mark.parametrize("kind", SETTINGS)
def test_features_lie_where_they_are_in_the_image_and_are_rebuilt_offline(tmp_path, kind):
    save(tmp_path, kind, SETTINGS[kind])
    stem = stem_of(tmp_path)
    images = torch.zeros(2, 1, 48, 48)
    images[1, :, :12, -12:] = 1
    features = stem(images)
    change = (features[1] - features[0]).abs().sum(0)
    assert change[0, -1] > 2 * change[-1, 0]

    rebuilt = stem_of(tmp_path / "gone", encoder_settings=json.loads(json.dumps(stem.encoder_settings)))
    rebuilt.load_state_dict(stem.state_dict())
    assert torch.equal(rebuilt(images), features)


def test_the_spread_is_large_only_where_the_image_varies():
    stem = make_stem(Recipe(network="frozen", backbone="test_resnet", pooling="spread", size=192), pretrained=False)
    images = torch.full((2, 1, 192, 192), 0.5)
    images[1, :, 76:84, 108:116] = 1
    plain, spotted = stem(images).sum(1).detach().numpy()
    assert spotted[2, 3] > 100 * max(plain.max(), spotted[5, 0])


def test_the_encoders_own_pixel_statistics_are_used(tmp_path):
    save(tmp_path, "dinov2", VISION)
    (tmp_path / "preprocessor_config.json").write_text(json.dumps({"image_mean": [0.5] * 3, "image_std": 0.25}))
    assert stem_of(tmp_path).colours(torch.ones(1, 1, 1, 1)).flatten().tolist() == [2, 2, 2]


def test_what_is_no_whole_image_encoder_is_refused(tmp_path):
    with pytest.raises(InputError, match="could not be loaded as an image encoder"):
        stem_of(tmp_path)

    save(tmp_path, "bert", TEXT)
    with pytest.raises(InputError, match="does not read images"):
        stem_of(tmp_path)

    save(tmp_path, "vit", VISION)
    transformers.ViTConfig(**VISION | {"num_hidden_layers": 4}).save_pretrained(tmp_path)
    with pytest.raises(InputError, match="lacks the weights"):
        stem_of(tmp_path)
