# Environment 1: an open room with one round pillar.
size: [8, 8]
obstacles:
  - {shape: circle, at: [4, 4], radius: 0.8}
