# example.in and the example's tables come from the serial code of generate.c: generate 1 11 22
- name: product
  points: 1
  args: product
  stdin: example.in
  sanitize: racecheck
  expect:
    - table: example-product.txt

- name: example
  params: {job: [bfs, paths, pagerank, triangles]}
  points: 3
  args: ["{job}"]
  stdin: example.in
  sanitize: memcheck
  expect:
    - {table: "example-{job}.txt", tolerance: 1e-10}

- name: random # the tolerance would let the product's large integers through, so that has a test of its own
  hidden: true
  params: {job: [bfs, paths, pagerank, triangles]}
  points: 5
  args: ["{job}"]
  generate: &graph {program: generate.c, args: ["{seed}", 1401, 6007]}
  expect:
    - {table: "{job}.txt", generated: true, tolerance: 1e-10}

- name: random-product
  hidden: true
  points: 1
  args: product
  generate: *graph
  expect:
    - {table: product.txt, generated: true}
