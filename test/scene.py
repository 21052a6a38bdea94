"""A scene that any method must get right: a grey road between a green field and a red roof."""

import numpy as np

ROAD, FIELD, ROOF, PERSON = (125, 115, 110), (50, 140, 70), (50, 60, 180), (210, 90, 20)
SIZE = (320, 180)
ROAD_BOX, FIELD_BOX, ROOF_BOX = (130, 20, 60, 60), (10, 20, 60, 60), (250, 20, 50, 60)
PERSON_BOX = (144, 124, 32, 32)


def scene(size=SIZE, *, person=False, seed=0):
    """The boxes above are for the default size."""
    width, height = size
    image = np.empty((height, width, 3), np.int16)
    image[:], image[:, width * 3 // 4 :] = FIELD, ROOF
    image[road_of(size)] = ROAD
    if person:
        image[height * 2 // 3 : height * 8 // 9, width * 7 // 16 : width * 9 // 16] = PERSON
    noise = np.random.default_rng(seed).integers(-4, 5, image.shape, np.int16)
    return (image + noise).astype(np.uint8)


def road_of(size=SIZE):
    road = np.zeros(size[::-1], bool)
    road[:, size[0] // 3 : size[0] * 2 // 3] = True
    return road


def share(mask, box):
    x, y, width, height = box
    return (mask[y : y + height, x : x + width] > 0).mean()
