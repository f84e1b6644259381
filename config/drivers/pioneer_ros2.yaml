# A Pioneer under pioneer_ros2, whose own bringup file has no sonar and a watchdog of 50 s.
/**:
  ros__parameters:
    robot: p2dx
    sensor: cloud
    sensor_topic: sonar
    stamped_cmd_vel: true
/**/aria:
  ros__parameters:
    module_plugins: [charger, drive, sonar]
    charger:
      plugin: "pioneer_modules::Charger"
    drive:
      plugin: "pioneer_modules::Drive"
      odom_topic: odom
      enable_stamped_cmd_vel: true
      velocity_timeout: 500  # ms
    sonar:
      plugin: "pioneer_modules::Sonar"
      sonar_topic: sonar
