# A TurtleBot3 Burger on Jazzy. Its driver has no watchdog: it keeps the last command.
/**:
  ros__parameters:
    robot: turtlebot3
    sensor: scan
    scan_x: -0.032
    zero_beam: clear  # The lidar sends 0, never inf, for a beam with no return.
    stamped_cmd_vel: true
/**/turtlebot3_node:
  ros__parameters:
    enable_stamped_cmd_vel: true
