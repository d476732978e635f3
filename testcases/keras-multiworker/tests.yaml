# data.txt and training.txt are what `generate 1 53 16` writes; its training is serial C.
- name: sample
  ranks: 2
  points: 5
  files: [data.txt]
  expect:
    - {table: training.txt, rank: each, tolerance: 1e-4}

- name: random-data
  hidden: true
  ranks: 3
  points: 5
  generate: {program: generate.c, args: ["{seed}", "107", "20"]}
  expect:
    - {table: training.txt, generated: true, rank: each, tolerance: 1e-4}
