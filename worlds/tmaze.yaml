# The T-maze, for khepera1: three cells by two, 0.11 m each. The stem is the lower middle cell,
# and each arm turns down into a box beside it.
size: [0.33, 0.22]
start: [0.165, 0.055]
heading: 90
obstacles:
  - {shape: wall, points: [[0.11, 0], [0.11, 0.11]], thickness: 0.004}
  - {shape: wall, points: [[0.22, 0], [0.22, 0.11]], thickness: 0.004}
