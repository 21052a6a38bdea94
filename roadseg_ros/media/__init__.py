"""ROS image encodings, pictures, videos, bags and overlays. Nothing here imports ROS."""
