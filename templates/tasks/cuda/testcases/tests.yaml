- name: example
  points: 4
  stdin: example.in
  expect:
    - table: example.txt # `pargrade record @TASK@` writes it anew from the reference

# Input from the course's secret seed, so that printing a known answer fails.
- name: random
  hidden: true
  params: {n: [1, 1003]}
  points: 6
  generate: {program: generate.c, args: ["{seed}", "{n}"]}
  expect:
    - {table: sum.txt, generated: true}
