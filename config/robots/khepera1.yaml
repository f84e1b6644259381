# Khepera I. Its infrared sensors are taken to sit on the rim.
name: khepera1
radius: 0.0275
max_speed: 0.06
max_turn_rate: 1.5
max_range: 0.05
cone: 30
collision_distance: 0.004
near_distance: 0.02
dead_band: 0.001
sensors:
  - {name: left, x: 0, y: 0.0275, angle: 90}
  - {name: front_left, x: 0.0194, y: 0.0194, angle: 45}
  - {name: ahead_left, x: 0.0271, y: 0.0048, angle: 10}
  - {name: ahead_right, x: 0.0271, y: -0.0048, angle: -10}
  - {name: front_right, x: 0.0194, y: -0.0194, angle: -45}
  - {name: right, x: 0, y: -0.0275, angle: -90}
  - {name: behind_right, x: -0.0256, y: -0.01, angle: 180}
  - {name: behind_left, x: -0.0256, y: 0.01, angle: 180}
