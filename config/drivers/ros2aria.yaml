# A Pioneer under ros2aria. Its watchdog is 1 s, fixed in its source (raiibot.cpp).
# The motors start off: publish true on `clutch`. Its safety system is left on, and holds the
# robot until /pioneers/master_stop, user_stop and /pioneers/restrictions allow motion.
/**:
  ros__parameters:
    robot: p2dx
    sensor: cloud
    sensor_topic: sonar_pointcloud2
    stamped_cmd_vel: false
/**/ros2aria:
  ros__parameters:
    use_sonar: true
    num_of_sonars: 16
