# example.in and example.txt come from the serial code of generate.c: generate 1 43 3 4
- name: example
  ranks: [2, 4]
  gpus: ranks
  points: 4
  stdin: example.in
  expect:
    - not_regex: '^shard.*'
    - table: example.txt

- name: random # a shard has more samples than a block has threads
  hidden: true
  ranks: 4
  gpus: ranks
  points: 5
  generate: {program: generate.c, args: ["{seed}", 4507, 19, 13]}
  expect: &matrix
    - {table: confusion.txt, generated: true}

- name: idle-rank # three samples for four ranks
  hidden: true
  ranks: 4
  gpus: ranks
  points: 1
  generate: {program: generate.c, args: ["{seed}", 3, 5, 4]}
  expect: *matrix
