# generate.c takes SEED ANTENNAS SNAPSHOTS CHANNELS SIZE BATCHES. example.txt is its serial code's.
- name: example
  ranks: [1, 2, 4]
  gpus: ranks
  points: 3
  generate: {program: generate.c, args: [1, 6, 2, 7, 14, 2]}
  expect:
    - {table: example.txt, tolerance: 5e-4}

- name: random
  hidden: true
  ranks: 2
  gpus: ranks
  points: 3
  generate: {program: generate.c, args: ["{seed}", 19, 3, 13, 34, 2]}
  expect: &images
    - {table: images.txt, generated: true, tolerance: 5e-4}

- name: idle-rank # three channels for four ranks
  hidden: true
  ranks: 4
  gpus: ranks
  points: 1
  generate: {program: generate.c, args: ["{seed}", 5, 1, 3, 10, 3]}
  expect: *images

- name: cadence # on one rank, because ranks that share a card are not timed
  points: 3
  emulate: false
  generate: {program: generate.c, args: ["{seed}", 64, 8, 64, 768, 4]}
  expect: *images
  speed: {by: cadence, every: 100ms, done: '^batch \d+ done$', scale: {1: 100%, 2: 0%}}
