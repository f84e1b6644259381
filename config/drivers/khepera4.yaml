# A Khepera IV under khepera4-ros2-stack. Its watchdog is 0.5 s, fixed in its source.
/**:
  ros__parameters:
    robot: khepera4
    sensor: khepera
    sensor_topic: "{}_sensors"
    stamped_cmd_vel: false
/**/khepera4_hardware_bridge:
  ros__parameters:
    poll_rate: 25.0  # The ultrasound comes at a fifth of this.
