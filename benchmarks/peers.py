"""The methods that roadseg_ros is measured against, as people commonly set them up. None is tuned.

Each takes examples, as (BGR image, box, positive), and returns a function from an image to a mask.
"""

from functools import cache

import cv2
import numpy as np

from roadseg_ros import Model
from roadseg_ros.frame import size_of
from roadseg_ros.methods.hs import histogram, mask


def everything(examples):
    return lambda image: np.full(image.shape[:2], 255, np.uint8)


def opencv_recipe(examples):
    """HSV, calcBackProject of one patch in 100x80 bins, a 5x5 disc, threshold 50; full size."""
    image, box, _ = next(example for example in examples if example[2])
    ranges = [0, 180, 0, 256]
    patch = cv2.cvtColor(image[inside(box)], cv2.COLOR_BGR2HSV)
    table = cv2.calcHist([patch], [0, 1], None, [100, 80], ranges)
    cv2.normalize(table, table, 0, 255, cv2.NORM_MINMAX)
    disc = cv2.getStructuringElement(cv2.MORPH_ELLIPSE, (5, 5))

    def segment(image):
        hsv = cv2.cvtColor(image, cv2.COLOR_BGR2HSV)
        probability = cv2.filter2D(cv2.calcBackProject([hsv], [0, 1], table, ranges, 1), -1, disc)
        return cv2.threshold(probability, 50, 255, cv2.THRESH_BINARY)[1]

    return segment


def road_paper(examples):
    """The road paper at full size, with a floor under its threshold and two rounds of growth."""
    model = Model("hs")
    for image, box, positive in examples:
        model.add_sample(image[inside(box)], positive=positive)
    table = histogram.learn(model.samples, (100, 80))

    def segment(image):
        probability = mask.convolve(histogram.back_project(histogram.to_hsv(image), table), 5)
        found = mask.threshold(probability, 0.65, 0.02)
        for _ in range(2):
            found = mask.grow(found, probability, 0.65, 15)
        return mask.fill_contours(mask.largest_component(found))

    return segment


def random_forest(examples):
    """scikit-image's multiscale features and a random forest, 320 wide."""
    from skimage.feature import multiscale_basic_features
    from sklearn.ensemble import RandomForestClassifier

    def features(image):
        return multiscale_basic_features(narrowed(image, 320), sigma_max=8, channel_axis=-1)

    forest = RandomForestClassifier(30, max_depth=10, random_state=0)
    return classifier_peer(examples, features, forest)


def grabcut(examples):
    """GrabCut with colour models learned from the boxes and then frozen, 320 wide."""
    pixels, labels = marked_features(examples, lambda image: narrowed(image, 320))
    background, foreground = np.zeros((1, 65)), np.zeros((1, 65))
    cv2.setRNGSeed(0)
    seeds = labels.astype(np.uint8)[None]
    cv2.grabCut(pixels[None], seeds, None, background, foreground, 1, cv2.GC_INIT_WITH_MASK)

    def segment(image):
        small = narrowed(image, 320)
        found = np.full(small.shape[:2], cv2.GC_PR_BGD, np.uint8)
        cv2.grabCut(small, found, None, background, foreground, 1, cv2.GC_EVAL_FREEZE_MODEL)
        return cv2.resize((found & 1) * np.uint8(255), size_of(image)) > 127

    return segment


def dinov2(examples):
    """DINOv2-small patch features and logistic regression, 448 wide."""
    import torch
    from sklearn.linear_model import LogisticRegression

    def features(image):
        rows = max(1, round(32 * image.shape[0] / image.shape[1]))
        rgb = cv2.resize(image, (448, 14 * rows), interpolation=cv2.INTER_AREA)[..., ::-1] / 255
        scaled = (rgb - (0.485, 0.456, 0.406)) / (0.229, 0.224, 0.225)
        with torch.inference_mode():
            tokens = dinov2_network()(torch.tensor(scaled).float().permute(2, 0, 1)[None])
        return tokens.last_hidden_state[0, 1:].reshape(rows, 32, -1).numpy()

    regression = LogisticRegression(max_iter=1000, class_weight="balanced")
    return classifier_peer(examples, features, regression)


@cache
def dinov2_network():
    from transformers import AutoModel

    return AutoModel.from_pretrained("facebook/dinov2-small").eval()


def classifier_peer(examples, features, classifier):
    classifier.fit(*marked_features(examples, features))

    def segment(image):
        grid = features(image)
        probability = classifier.predict_proba(grid.reshape(-1, grid.shape[2]))[:, 1]
        return (
            cv2.resize(probability.reshape(grid.shape[:2]).astype(np.float32), size_of(image)) > 0.5
        )

    return segment


def marked_features(examples, features):
    rows, labels = [], []
    grids = {id(image): None for image, _, _ in examples}
    for image, box, positive in examples:
        if grids[id(image)] is None:
            grids[id(image)] = features(image)
        grid = grids[id(image)]
        marked = grid[inside(box, grid.shape[1] / image.shape[1])].reshape(-1, grid.shape[2])
        rows.append(marked)
        labels += [positive] * len(marked)
    return np.concatenate(rows), np.array(labels)


def narrowed(image, width):
    height = round(image.shape[0] * width / image.shape[1])
    return cv2.resize(image, (width, height), interpolation=cv2.INTER_AREA)


def inside(box, scale=1):
    x, y, width, height = (round(value * scale) for value in box)
    return np.s_[y : y + max(1, height), x : x + max(1, width)]


PEERS = {
    "everything is road": everything,
    "OpenCV recipe": opencv_recipe,
    "road paper, full size": road_paper,
    "random forest": random_forest,
    "GrabCut": grabcut,
    "DINOv2 and logistic regression": dinov2,
}
