# The foot and generate.c make the same basin from their arguments: SEED STEPS NX NY. The committed
# tables are generate.c's. Each table's first row is the mass at the start, which must still be there.
- name: one-step
  points: 2
  args: 1 1 7 5
  sanitize: memcheck
  expect:
    - {table: one-step.txt, tolerance: 1e-9}

- name: ten-steps
  points: 2
  args: 2 10 35 9
  sanitize: racecheck
  expect:
    - {table: ten-steps.txt, tolerance: 1e-9}

- name: random
  hidden: true
  points: 3
  args: &random ["{seed}", 5, 131, 67]
  generate: {program: generate.c, args: *random}
  expect: &cells
    - {table: basin.txt, generated: true, tolerance: 1e-9}

- name: channel # one cell wide
  hidden: true
  points: 1
  args: &channel ["{seed}", 20, 1, 45]
  generate: {program: generate.c, args: *channel}
  expect: *cells

- name: timed
  points: 2
  emulate: false
  args: &large ["{seed}", 20, 4096, 4099]
  generate: {program: generate.c, args: *large}
  expect:
    - {table: basin.txt, generated: true, tolerance: 1e-8}
  # 42 operations for each cell and step.
  speed: {by: reference, work: 14103183360 FLOP, scale: {1.2: 100%, 1.7: 0%}}
