# model.txt, samples.txt and matrix.txt are what `generate 1 101` writes; it predicts in serial C.
# No test names `gpus`, so ranks take GPUs and NCCL where there are some, and else CPUs and gloo.
# Some versions of both libraries greet on standard output.
- name: sample
  ranks: 2
  points: 4
  files: [model.txt, samples.txt]
  expect:
    - not_regex: '^wrong (model|shard): .*'
    - {table: matrix.txt, rank: 0, ignore_lines: '^(NCCL |\[Gloo\])'}

- name: random-model
  hidden: true
  ranks: 3
  points: 6
  generate: {program: generate.c, args: ["{seed}", "2003"]}
  expect:
    - not_regex: '^wrong (model|shard): .*'
    - {table: matrix.txt, generated: true, rank: 0, ignore_lines: '^(NCCL |\[Gloo\])'}
