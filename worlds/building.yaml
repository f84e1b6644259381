# An office floor: a corridor that rings two inner rooms, and seven more off it. Doors are 0.9 m.
size: [20, 12]
obstacles:
  # The south rooms.
  - {shape: wall, points: [[0, 3], [3.5, 3]], thickness: 0.12}
  - {shape: wall, points: [[4.4, 3], [6, 3]], thickness: 0.12}
  - {shape: wall, points: [[6.9, 3], [13.5, 3]], thickness: 0.12}
  - {shape: wall, points: [[14.4, 3], [16, 3]], thickness: 0.12}
  - {shape: wall, points: [[5.2, 0], [5.2, 3]], thickness: 0.12}
  - {shape: wall, points: [[10.5, 0], [10.5, 3]], thickness: 0.12}
  # The north rooms.
  - {shape: wall, points: [[0, 9], [1, 9]], thickness: 0.12}
  - {shape: wall, points: [[1.9, 9], [8.5, 9]], thickness: 0.12}
  - {shape: wall, points: [[9.4, 9], [11.8, 9]], thickness: 0.12}
  - {shape: wall, points: [[12.7, 9], [16, 9]], thickness: 0.12}
  - {shape: wall, points: [[5.5, 9], [5.5, 12]], thickness: 0.12}
  - {shape: wall, points: [[11, 9], [11, 12]], thickness: 0.12}
  # The hall at the east end, with two doors.
  - {shape: wall, points: [[16, 0], [16, 3.4]], thickness: 0.12}
  - {shape: wall, points: [[16, 4.3], [16, 7.7]], thickness: 0.12}
  - {shape: wall, points: [[16, 8.6], [16, 12]], thickness: 0.12}
  # The inner rooms.
  - {shape: wall, points: [[5, 4.7], [1.8, 4.7], [1.8, 7.3], [11, 7.3]], thickness: 0.12}
  - {shape: wall, points: [[11.9, 7.3], [14.2, 7.3], [14.2, 4.7], [5.9, 4.7]], thickness: 0.12}
  - {shape: wall, points: [[8, 4.7], [8, 7.3]], thickness: 0.12}
  # Furniture.
  - {shape: box, at: [1.2, 0.4], size: [1.6, 0.8]}
  - {shape: box, at: [9.6, 1.0], size: [0.8, 2.0]}
  - {shape: circle, at: [12.2, 1.4], radius: 0.4}
  - {shape: box, at: [4.2, 11.6], size: [1.8, 0.8]}
  - {shape: box, at: [6.0, 10.8], size: [0.9, 1.6]}
  - {shape: box, at: [14.8, 11.5], size: [1.6, 1.0]}
  - {shape: box, at: [2.2, 6.0], size: [0.7, 1.6]}
  - {shape: box, at: [18, 6], size: [1.2, 2.8]}
  - {shape: circle, at: [18.2, 10.2], radius: 0.45}
  - {shape: box, at: [18.3, 1.7], size: [0.9, 0.9], angle: 30}
