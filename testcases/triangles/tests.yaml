- name: complete # 70 vertices of equal degree, and 70 x 69 x 68 / 6 triangles
  points: 2
  generate: {program: generate.c, args: [1, 70, 2415, 1]}
  sanitize: racecheck
  expect:
    - table: complete.txt

- name: example
  points: 1
  stdin: example.in
  sanitize: memcheck
  expect:
    - table: example.txt

- name: hubs # the largest has about 1,300 neighbours
  hidden: true
  points: 2
  generate: {program: generate.c, args: ["{seed}", 2003, 20011, 3]}
  expect: &count
    - {table: count.txt, generated: true}

- name: sparse # most vertices have no edge
  hidden: true
  points: 1
  generate: {program: generate.c, args: ["{seed}", 3001, 1025, 6]}
  expect: *count

- name: speed-up
  points: 2
  emulate: false
  args: binary
  generate: {program: generate.c, args: ["{seed}", 200003, 8000009, 4, binary]}
  expect: *count
  speed: {by: serial, program: serial.c, scale: {5: 0%, 50: 100%}}

- name: timed
  points: 2
  emulate: false
  args: binary
  generate: {program: generate.c, args: ["{seed}", 200003, 8000009, 4, binary]}
  expect: *count
  speed: {by: reference, work: 8000009 edge, scale: {2: 100%, 5: 50%, 20: 0%}}
