# The tables are the closed form: x, cos x, sin x. Each tolerance covers the trapezoid rule's own error,
# dx^2 / 12, and the rounding to 6 decimals. The order of the first two tests is as in `reduction`.
- name: whole-blocks
  points: 2
  args: ["1024"]
  sanitize: racecheck
  expect:
    - {file: fn-1024.dat, table: cos-1024.txt, tolerance: 3e-6}

- name: example
  points: 2
  args: ["100"]
  sanitize: memcheck
  expect:
    - {file: fn-100.dat, table: cos-100.txt, tolerance: 1e-4}

- name: random # 270001 is more than 512 blocks of 512
  hidden: true
  params: {n: [20011, 270001]}
  points: 5
  args: ["{n}", "-"]
  generate: {program: generate.c, args: ["{seed}", "{n}"]}
  expect: &generated
    - {file: "fn-{n}.dat", table: fn.txt, generated: true, tolerance: 2e-6}

- name: few-points
  hidden: true
  params: {n: [2, 1025]}
  points: 1
  args: ["{n}", "-"]
  generate: {program: generate.c, args: ["{seed}", "{n}"]}
  expect: *generated
