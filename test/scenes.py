"""Small drawn scenes whose right answer is plain."""

import numpy as np

ASPHALT, GRASS, SOIL, BRICK = (128, 120, 115), (50, 130, 60), (60, 100, 150), (120, 120, 170)
ROAD_BOX, GRASS_BOX = (290, 100, 50, 50), (30, 100, 50, 50)


def scene(*stripes, ground=GRASS, size=(640, 360), seed=0):
    """Upright stripes (left, right, colour) on `ground`, with grain. By default, one road."""
    image = np.full((size[1], size[0], 3), ground, np.float32)
    for left, right, color in stripes or [(240, 400, ASPHALT)]:
        image[:, left:right] = color
    random = np.random.default_rng(seed)
    image += random.normal(0, 3, (*image.shape[:2], 1)) + random.normal(0, 1, image.shape)
    return image.clip(0, 255).astype(np.uint8)


def stripe(left=240, right=400, size=(640, 360)):
    mask = np.zeros(size[::-1], bool)
    mask[:, left:right] = True
    return mask


def taught(model, image=None):
    image = scene() if image is None else image
    model.add_sample(image, box=ROAD_BOX, positive=True)
    model.add_sample(image, box=GRASS_BOX, positive=False)
    return model
