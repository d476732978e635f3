# example.in and example.txt come from the serial code of generate.c: generate 1 11
# An argument asks for that many parts, so that one GPU is enough to check the redistribution.
- name: parts
  gpus: 1
  points: 1
  args: ["3"]
  stdin: example.in
  sanitize: memcheck
  expect:
    - {table: example.txt, tolerance: 2e-6}

- name: devices
  gpus: [1, 2, 4]
  points: 3
  stdin: example.in
  expect:
    - {table: example.txt, tolerance: 2e-6}

- name: random
  hidden: true
  gpus: 1
  points: 5
  args: ["4"]
  generate: {program: generate.c, args: ["{seed}", "67"]}
  expect:
    - {table: image.txt, generated: true, tolerance: 2e-6}

- name: empty-parts # four pixels in five parts
  hidden: true
  gpus: 1
  points: 1
  args: ["5"]
  generate: {program: generate.c, args: ["{seed}", "2"]}
  expect:
    - {table: image.txt, generated: true, tolerance: 2e-6}
