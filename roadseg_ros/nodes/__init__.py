"""The ROS nodes: the only place that imports rclpy, cv_bridge or message types."""
