"""The plain node that the segmenter is measured against: cv_bridge and the OpenCV recipe."""

from contextlib import suppress

import cv2
import rclpy
from cv_bridge import CvBridge
from rclpy.executors import ExternalShutdownException
from sensor_msgs.msg import Image

RANGES = [0, 180, 0, 256]
DISC = cv2.getStructuringElement(cv2.MORPH_ELLIPSE, (5, 5))

cv2.setNumThreads(1)
rclpy.init()
node, bridge, tables = rclpy.create_node("roadseg"), CvBridge(), []
publishers = [node.create_publisher(Image, f"~/{name}", 1) for name in ("mask", "probability")]


def segment(message):
    hsv = cv2.cvtColor(bridge.imgmsg_to_cv2(message, "bgr8"), cv2.COLOR_BGR2HSV)
    if not tables:
        patch = hsv[-100:, message.width // 2 :][:, :100]
        table = cv2.calcHist([patch], [0, 1], None, [100, 80], RANGES)
        tables.append(cv2.normalize(table, None, 0, 255, cv2.NORM_MINMAX))
    probability = cv2.filter2D(cv2.calcBackProject([hsv], [0, 1], tables[0], RANGES, 1), -1, DISC)
    mask = cv2.threshold(probability, 50, 255, cv2.THRESH_BINARY)[1]
    for publisher, plane in zip(publishers, (mask, probability), strict=True):
        answer = bridge.cv2_to_imgmsg(plane, "mono8")
        answer.header = message.header
        publisher.publish(answer)


node.create_subscription(Image, "image", segment, 1)
with suppress(KeyboardInterrupt, ExternalShutdownException):
    rclpy.spin(node)
