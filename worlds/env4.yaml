# Environment 4: partitions, a corner, a corridor and small posts.
size: [10, 10]
obstacles:
  - {shape: wall, points: [[0, 6.5], [3, 6.5]], thickness: 0.15}
  - {shape: wall, points: [[6.5, 0], [6.5, 3]], thickness: 0.15}
  - {shape: wall, points: [[5, 8.2], [8.2, 8.2], [8.2, 5.5]], thickness: 0.15}
  - {shape: box, at: [2.2, 2.2], size: [1.2, 1.0], angle: 15}
  - {shape: circle, at: [4.8, 4.8], radius: 0.6}
  - {shape: polygon, points: [[4.1, 1.4], [5.0, 1.6], [4.4, 2.5]]}
  - {shape: circle, at: [2.2, 4.6], radius: 0.25}
  - {shape: circle, at: [8.3, 3.4], radius: 0.3}
  - {shape: circle, at: [6.5, 6.5], radius: 0.2}
  - {shape: box, at: [2.6, 8.4], size: [0.7, 0.7], angle: 45}
  - {shape: polygon, points: [[9, 0], [10, 0], [10, 1]]}
