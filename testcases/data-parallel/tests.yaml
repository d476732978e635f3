# example.in and example.txt come from the serial code of generate.c: generate 1 23 3
- name: example
  ranks: [1, 2, 4]
  gpus: ranks
  points: 3
  stdin: example.in
  expect:
    - {rank: each, table: example.txt, tolerance: 1e-8}

- name: random
  hidden: true
  ranks: 2
  gpus: ranks
  points: 6
  generate: {program: generate.c, args: ["{seed}", "2503", "37"]}
  expect:
    - {rank: each, table: training.txt, generated: true, tolerance: 1e-8}

- name: idle-rank # three samples for four ranks
  hidden: true
  ranks: 4
  gpus: ranks
  points: 1
  generate: {program: generate.c, args: ["{seed}", "3", "2"]}
  expect:
    - {rank: each, table: training.txt, generated: true, tolerance: 1e-8}
