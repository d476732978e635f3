# sampled.txt and held-back.txt are from `generate 1 23 17 25`. The noise alone is an error of 1.2%.
- name: sample
  ranks: [1, 2, 4]
  points: 3
  stdin: sampled.txt
  expect:
    - &orderly {not_regex: '^wrong (deal|fit): .*'}
    - {file: filled.txt, checker: &check {program: check.c, args: ["0.04"]}, answer: held-back.txt}

- name: random-network
  hidden: true
  ranks: [3, 4]
  points: 6
  generate: {program: generate.c, args: ["{seed}", "203", "97", "10"]}
  expect: &generated
    - *orderly
    - {file: filled.txt, checker: *check, answer: held-back.txt, generated: true}

- name: rank-without-rows
  hidden: true
  ranks: 4
  points: 1
  generate: {program: generate.c, args: ["{seed}", "3", "61", "0"]}
  expect: *generated
