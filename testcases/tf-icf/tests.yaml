# tf-icf.txt was computed serially from the formula. The Spark and MapReduce tasks link to it, to
# input/ and to generate.c.
- name: one-worker
  ranks: 2
  points: 2
  files: [input/]
  expect:
    - not_regex: '^wrong deal: .*'
    - {file: output.txt, table: tf-icf.txt, any_order: true, tolerance: 1e-12}

- name: corpus
  ranks: [3, 5, 9]
  points: 3
  files: [input/]
  require: [MPI_Isend, MPI_Irecv]
  expect:
    - not_regex: '^wrong deal: .*'
    - {file: output.txt, table: tf-icf.txt, any_order: true, tolerance: 1e-12}
    - regex: '^the workers computed the scores$'

- name: random-corpus
  hidden: true
  ranks: [3, 5, 9]
  points: 5
  generate: {program: generate.c, args: ["{seed}", "23"]}
  require: [MPI_Isend, MPI_Irecv]
  expect:
    - not_regex: '^wrong deal: .*'
    - {file: output.txt, table: tf-icf.txt, generated: true, any_order: true, tolerance: 1e-12}
    - regex: '^the workers computed the scores$'
