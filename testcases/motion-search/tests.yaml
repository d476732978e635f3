# generate.c takes SEED WIDTH HEIGHT FRAMES RANGE. The committed tables are its serial full search's.
# With this seed, best vectors lie at both ends of the range, across and down. Some change if the
# differences are squared, or if a macroblock's last row or column is left out.
- name: full
  points: 2
  args: full
  generate: {program: generate.c, args: [2598, 80, 48, 4, 7]}
  sanitize: racecheck
  expect:
    - table: full.txt

- name: ties
  points: 1
  args: full
  generate: {program: generate.c, args: [2, 112, 80, 2, 4, flat]}
  sanitize: memcheck
  expect:
    - table: ties.txt

- name: fast
  points: 2
  args: fast
  generate: {program: generate.c, args: [3, 144, 96, 2, 12]}
  sanitize: memcheck
  expect: &close
    - {checker: {program: check.c, args: [1]}, answer: psnr.txt, generated: true}

- name: random-full
  hidden: true
  points: 2
  args: full
  generate: {program: generate.c, args: ["{seed}", 48, 32, 2, 32]}
  expect:
    - {table: vectors.txt, generated: true}

- name: random-fast
  hidden: true
  points: 1
  args: fast
  generate: {program: generate.c, args: ["{seed}", 176, 144, 3, 10]}
  expect: *close

- name: timed
  points: 4
  emulate: false
  args: fast
  generate: {program: generate.c, args: ["{seed}", 1920, 1088, 5, 32]}
  expect: *close
  speed: {by: reference, work: 4 frame, scale: {2: 100%, 8: 0%}}
