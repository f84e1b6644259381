# Environment 3: mixed obstacles, some across the way from lower left to upper right.
size: [10, 10]
obstacles:
  - {shape: box, at: [3, 3], size: [1.0, 0.8], angle: 20}
  - {shape: circle, at: [5.2, 5], radius: 0.55}
  - {shape: polygon, points: [[6.8, 7.0], [7.9, 7.1], [7.2, 8.0]]}
  - {shape: wall, points: [[1.4, 5.2], [2.8, 5.6]], thickness: 0.1}
  - {shape: wall, points: [[5.6, 1.4], [5.3, 2.8]], thickness: 0.1}
  - {shape: box, at: [8, 2.2], size: [0.9, 0.9]}
  - {shape: circle, at: [2, 8], radius: 0.4}
  - {shape: box, at: [4.6, 7.8], size: [0.6, 1.1], angle: -30}
  - {shape: circle, at: [7.9, 4.8], radius: 0.3}
