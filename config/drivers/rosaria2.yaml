# A Pioneer under rosaria2. Its watchdog is 0.6 s; it never declares a parameter for that.
/**:
  ros__parameters:
    robot: p2dx
    sensor: cloud
    sensor_topic: sonar_pointcloud2
    stamped_cmd_vel: false
/**/pioneer_p3dx_driver:
  ros__parameters:
    sonar_enabled: true
    publish_sonar_pointcloud2: true
