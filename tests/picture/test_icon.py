from io import BytesIO
from pathlib import Path

from PIL import Image, ImageChops, ImageStat

from bot.picture.icon import draw_icon


def test_the_icon_that_hosts_upload_is_the_one_that_is_drawn():
    with Image.open(Path(__file__).parents[2] / "docs" / "icon.png") as kept:
        drawn = Image.open(BytesIO(draw_icon()))
        assert kept.size == drawn.size == (512, 512)
        # Pillow's releases may round an edge differently.
        assert max(ImageStat.Stat(ImageChops.difference(kept, drawn)).mean) < 1
