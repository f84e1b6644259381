# TurtleBot3 Burger. Its sensors are sectors of the lidar, which sits 32 mm behind the axle.
name: turtlebot3
radius: 0.105
max_speed: 0.22
max_turn_rate: 1.2
max_range: 3.5
min_range: 0.12
cone: 22.5
collision_distance: 0.15
near_distance: 0.3
sensors:
  - {name: ahead, x: -0.032, angle: 0}
  - {name: ahead_left, x: -0.032, angle: 22.5}
  - {name: front_left, x: -0.032, angle: 45}
  - {name: wide_left, x: -0.032, angle: 67.5}
  - {name: left, x: -0.032, angle: 90}
  - {name: wide_rear_left, x: -0.032, angle: 112.5}
  - {name: rear_left, x: -0.032, angle: 135}
  - {name: behind_left, x: -0.032, angle: 157.5}
  - {name: behind, x: -0.032, angle: 180}
  - {name: behind_right, x: -0.032, angle: -157.5}
  - {name: rear_right, x: -0.032, angle: -135}
  - {name: wide_rear_right, x: -0.032, angle: -112.5}
  - {name: right, x: -0.032, angle: -90}
  - {name: wide_right, x: -0.032, angle: -67.5}
  - {name: front_right, x: -0.032, angle: -45}
  - {name: ahead_right, x: -0.032, angle: -22.5}
