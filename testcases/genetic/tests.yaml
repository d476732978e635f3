# example.in and the example's tables come from the serial code of generate.c: generate 1 9 37 3
- name: example
  params: {job: [fitness, selection, crossover]}
  points: 3
  args: ["{job}"]
  stdin: example.in
  sanitize: memcheck
  expect:
    - table: example-{job}.txt

- name: evolve
  points: 2
  args: evolve
  generate: {program: generate.c, args: [1, 1, 251, 6]}
  expect: &accurate
    - {checker: {program: check.c, args: [90]}, answer: held-back.txt, generated: true}

- name: random # more individuals or samples than a block has threads
  hidden: true
  params: {job: [fitness, selection, crossover]}
  points: 3
  args: ["{job}"]
  sanitize: racecheck
  generate: {program: generate.c, args: ["{seed}", 1051, 1031, 16, "{job}"]}
  expect:
    - {table: "{job}.txt", generated: true}

- name: random-evolve
  hidden: true
  points: 2
  args: evolve
  generate: {program: generate.c, args: ["{seed}", 1, 251, 6]}
  expect: *accurate
