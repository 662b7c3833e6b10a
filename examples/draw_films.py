"""Draw a cartoon radiograph for each example report, so that the tutorial needs no patient's image.

python examples/draw_films.py FOLDER
"""

import random
import sys
from pathlib import Path

from PIL import Image, ImageDraw, ImageFilter

import hilum

folder, rng = Path(sys.argv[1]), random.Random(0)
folder.mkdir(exist_ok=True)
labels = hilum.label(Path(__file__).with_name("reports.csv"), labels="chexpert").fillna(0)
for report, is_large, has_fluid in labels[["report_id", "Cardiomegaly", "Pleural Effusion"]].to_numpy():
    film = Image.new("L", (256, 256), 150)
    draw, heart = ImageDraw.Draw(film), (75 if is_large else 40) + rng.randint(-6, 6)
    for left in (25, 136):
        draw.ellipse((left, 25, left + 95, 235), rng.randint(30, 60))
    draw.ellipse((140 - heart, 115, 140 + heart, 215), 200)
    draw.rectangle((0, (170 if has_fluid else 215) + rng.randint(-6, 6), 256, 256), 190)
    film.filter(ImageFilter.GaussianBlur(4)).save(folder / f"{report}.png")
