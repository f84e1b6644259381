# Pioneer P2DX with both sonar rings. Metres, seconds and degrees; x is ahead and y is left.
name: p2dx
radius: 0.22
tail: 0.04
max_speed: 0.5
max_turn_rate: 1.0
max_range: 5.0
cone: 15
sensors:
  - {name: left, x: 0.075, y: 0.130, angle: 90}
  - {name: wide_left, x: 0.115, y: 0.115, angle: 50}
  - {name: front_left, x: 0.150, y: 0.080, angle: 30}
  - {name: ahead_left, x: 0.170, y: 0.025, angle: 10}
  - {name: ahead_right, x: 0.170, y: -0.025, angle: -10}
  - {name: front_right, x: 0.150, y: -0.080, angle: -30}
  - {name: wide_right, x: 0.115, y: -0.115, angle: -50}
  - {name: right, x: 0.075, y: -0.130, angle: -90}
  - {name: tail_right, x: -0.155, y: -0.130, angle: -90}
  - {name: wide_rear_right, x: -0.195, y: -0.115, angle: -130}
  - {name: rear_right, x: -0.230, y: -0.080, angle: -150}
  - {name: behind_right, x: -0.250, y: -0.025, angle: -170}
  - {name: behind_left, x: -0.250, y: 0.025, angle: 170}
  - {name: rear_left, x: -0.230, y: 0.080, angle: 150}
  - {name: wide_rear_left, x: -0.195, y: 0.115, angle: 130}
  - {name: tail_left, x: -0.155, y: 0.130, angle: 90}
