"""Robot profiles, perception, rewards and the control step, free of ROS."""
