"""Draw a cartoon radiograph for each example report, so that the tutorial needs no patient's image.

python examples/draw_films.py FOLDER
"""

import random
import sys
from pathlib import Path

from PIL import Image, ImageDraw, ImageFilter

import hilum

REPORTS = Path(__file__).with_name("reports.csv")

# Places and sizes, in pixels from the top left.
SIDE = 256
LUNG_BOXES = [(25, 25, 120, 235), (136, 25, 231, 235)]
HEART_CENTRE = 140
HEART_TOP = 115
HEART_RADIUS = 40
LARGE_HEART_RADIUS = 75
DIAPHRAGM = 215
FLUID_LEVEL = 170
JITTER = 6
BLUR = 4

# Greys, from black at 0 to white at 255.
BODY_GREY = 150
DARKEST_LUNG = 30
LIGHTEST_LUNG = 60
HEART_GREY = 200
ABDOMEN_GREY = 190


def draw_film(rng: random.Random, *, has_large_heart: bool, has_fluid: bool) -> Image.Image:
    film = Image.new("L", (SIDE, SIDE), BODY_GREY)
    draw = ImageDraw.Draw(film)
    radius = LARGE_HEART_RADIUS if has_large_heart else HEART_RADIUS
    radius += rng.randint(-JITTER, JITTER)
    for box in LUNG_BOXES:
        draw.ellipse(box, rng.randint(DARKEST_LUNG, LIGHTEST_LUNG))
    draw.ellipse((HEART_CENTRE - radius, HEART_TOP, HEART_CENTRE + radius, DIAPHRAGM), HEART_GREY)
    lung_base = FLUID_LEVEL if has_fluid else DIAPHRAGM
    lung_base += rng.randint(-JITTER, JITTER)
    draw.rectangle((0, lung_base, SIDE, SIDE), ABDOMEN_GREY)
    return film.filter(ImageFilter.GaussianBlur(BLUR))


def main(folder: Path) -> None:
    folder.mkdir(exist_ok=True)
    rng = random.Random(0)
    labels = hilum.label(REPORTS, labels="chexpert").fillna(0)
    for report, cardiomegaly, effusion in labels[["report_id", "Cardiomegaly", "Pleural Effusion"]].to_numpy():
        film = draw_film(rng, has_large_heart=cardiomegaly != 0, has_fluid=effusion != 0)
        film.save(folder / f"{report}.png")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
