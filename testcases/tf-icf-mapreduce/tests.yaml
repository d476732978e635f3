# The corpus, its table and the generator are those of the task tf-icf.
- name: corpus
  threads: 2
  points: 4
  files: [input/]
  expect:
    - not_regex: '^wrong sharing: .*'
    - {file: output.txt, table: tf-icf.txt, any_order: true, tolerance: 1e-12}

- name: random-corpus
  hidden: true
  threads: 3
  points: 6
  generate: {program: generate.c, args: ["{seed}", "13"]}
  expect:
    - not_regex: '^wrong sharing: .*'
    - {file: output.txt, table: tf-icf.txt, generated: true, any_order: true, tolerance: 1e-12}
