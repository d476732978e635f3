# The foot and generate.c make the same grid and weights from their arguments: SEED STEPS NX [NY [NZ]].
# The committed tables are generate.c's. The race check leads, as in `reduction`.
- name: plane
  points: 2
  args: 1 1 70 9
  sanitize: racecheck
  expect:
    - {table: plane.txt, tolerance: 1e-5}

- name: line
  points: 1
  args: 1 1 300
  sanitize: memcheck
  expect:
    - {table: line.txt, tolerance: 1e-5}

- name: volume
  points: 2
  args: 1 1 11 10 9
  sanitize: racecheck
  expect:
    - {table: volume.txt, tolerance: 1e-5}

- name: random-line
  hidden: true
  params: {nx: [3, 5003]}
  points: 1
  args: &line ["{seed}", 3, "{nx}"]
  generate: {program: generate.c, args: *line}
  expect: &cells
    - {table: grid.txt, generated: true, tolerance: 1e-5}

- name: random-plane
  hidden: true
  points: 2
  args: &plane ["{seed}", 2, 131, 67]
  generate: {program: generate.c, args: *plane}
  expect: *cells

- name: random-volume
  hidden: true
  points: 2
  args: &volume ["{seed}", 1, 35, 33, 37]
  sanitize: memcheck
  generate: {program: generate.c, args: *volume}
  expect: *cells

# `work` is cells x steps.
- name: timed-line
  points: 1
  emulate: false
  args: &long-line ["{seed}", 20, 33554467]
  generate: {program: generate.c, args: *long-line}
  expect: &checksums
    - {table: grid.txt, generated: true, tolerance: 1e-3}
  speed: {by: reference, work: 671089340 cell, scale: {1.2: 100%, 1.7: 0%}}

- name: timed-plane
  points: 2
  emulate: false
  args: &large-plane ["{seed}", 20, 8160, 4099]
  generate: {program: generate.c, args: *large-plane}
  expect: *checksums
  speed: {by: reference, work: 668956800 cell, scale: &scale {1.3: 100%, 2.5: 0%}}

- name: timed-volume
  points: 2
  emulate: false
  args: &large-volume ["{seed}", 20, 416, 380, 253]
  generate: {program: generate.c, args: *large-volume}
  expect: *checksums
  speed: {by: reference, work: 799884800 cell, scale: *scale}
