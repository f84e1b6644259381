"""The fuzzy classifier system. It knows nothing of robots, ROS or Gymnasium."""
