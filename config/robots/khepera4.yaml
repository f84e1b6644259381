# Khepera IV, well under its top speed of 0.81 m/s. Its sensors are taken to sit on the rim, and
# the infrared ones to reach 0.12 m, the least that its documents give.
name: khepera4
radius: 0.0705
max_speed: 0.15
max_turn_rate: 1.5
max_range: 1.0
cone: 30
collision_distance: 0.02
near_distance: 0.1
sensors:
  - {name: ir_rear_left, x: -0.0499, y: 0.0499, angle: 135, max_range: 0.12}
  - {name: ir_left, x: 0, y: 0.0705, angle: 90, max_range: 0.12}
  - {name: ir_front_left, x: 0.0499, y: 0.0499, angle: 45, max_range: 0.12}
  - {name: ir_ahead, x: 0.0705, y: 0, angle: 0, max_range: 0.12}
  - {name: ir_front_right, x: 0.0499, y: -0.0499, angle: -45, max_range: 0.12}
  - {name: ir_right, x: 0, y: -0.0705, angle: -90, max_range: 0.12}
  - {name: ir_rear_right, x: -0.0499, y: -0.0499, angle: -135, max_range: 0.12}
  - {name: ir_behind, x: -0.0705, y: 0, angle: 180, max_range: 0.12}
  - {name: us_left, x: 0, y: 0.0705, angle: 90, min_range: 0.25}
  - {name: us_front_left, x: 0.0499, y: 0.0499, angle: 45, min_range: 0.25}
  - {name: us_ahead, x: 0.0705, y: 0, angle: 0, min_range: 0.25}
  - {name: us_front_right, x: 0.0499, y: -0.0499, angle: -45, min_range: 0.25}
  - {name: us_right, x: 0, y: -0.0705, angle: -90, min_range: 0.25}
