# A Pioneer under p2os2. The motors start off: see its enable_motors_launch.py.
# Its launch file remaps `pose` to `odom`; without that, set odom_topic to pose.
/**:
  ros__parameters:
    robot: p2dx
    sensor: range  # Its cloud leaves out the echoes that are too close.
    sensor_topic: "sonar/range_{}"
    stamped_cmd_vel: false
/**/p2os_driver:
  ros__parameters:
    use_sonar: true
    sonar_publish_ranges: true
    cmd_vel_timeout: 0.2
