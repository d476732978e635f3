# expected-4.txt and expected-9.txt are a real course's tables, byte for byte as it published them.
- name: pool
  ranks: [4, 9]
  points: 6
  expect:
    - table: expected-{ranks}.txt

- name: random-image
  hidden: true
  ranks: [4, 16]
  points: 4
  args: ["-"]
  generate: {program: generate.c, args: ["{seed}", "{ranks}", "5", "7"]}
  expect:
    - {table: pooled.txt, generated: true}
