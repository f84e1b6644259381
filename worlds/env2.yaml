# Environment 2: a few large obstacles, each of a different profile.
size: [10, 10]
obstacles:
  - {shape: box, at: [2.8, 7.2], size: [1.8, 1.2]}
  - {shape: circle, at: [7.2, 7.2], radius: 0.8}
  - {shape: polygon, points: [[2, 2], [4, 2.2], [2.8, 3.8]]}
  - {shape: box, at: [7, 3], size: [1.3, 1.3], angle: 45}
