# A race or a stray access gives any output at all, so the two sanitizers come first. The race check
# leads, on a count that no block overruns; then each of those faults has one verdict everywhere.
- name: whole-blocks # 1 to 1024, shuffled
  points: 2
  stdin: whole-blocks.in
  sanitize: racecheck
  expect:
    - table: whole-blocks.txt

- name: example
  points: 2
  stdin: example.in
  sanitize: memcheck
  expect:
    - table: example.txt

- name: large # both signs, a sum beyond 32 bits, and more than 1024 blocks of 512
  hidden: true
  points: 5
  generate: {program: generate.c, args: ["{seed}", "600011", "-1000000000", "2147483647"]}
  expect:
    - {table: summary.txt, generated: true}

- name: negative
  hidden: true
  params: {n: [1, 1025]}
  points: 1
  generate: {program: generate.c, args: ["{seed}", "{n}", "-2147483648", "-1"]}
  expect:
    - {table: summary.txt, generated: true}
