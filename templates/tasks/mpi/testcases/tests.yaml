- name: example
  ranks: [1, 4]
  points: 4
  stdin: example.in
  expect:
    - table: example.txt # `pargrade record @TASK@` writes it anew from the reference

# Input from the course's secret seed, so that printing a known answer fails.
- name: random
  hidden: true
  ranks: 3
  params: {n: [1, 1003]}
  points: 1
  generate: {program: generate.c, args: ["{seed}", "{n}"]}
  expect:
    - {table: sum.txt, generated: true}

# Only a run with enough work shows whether that work is shared, so half of the points are here.
- name: large
  hidden: true
  ranks: 3
  points: 5
  generate: {program: generate.c, args: ["{seed}", "200003"]}
  expect:
    - {table: sum.txt, generated: true}
