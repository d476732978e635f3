# No measured time can be expected exactly. ranges.txt takes a mean from 0.1 µs (1 µs from 256 KiB
# up) to 10 s, and the foot holds each time against its own clock. The statistics are checked exactly
# on recorded times: times-4.txt and summary-4.txt are from `generate 1 4`.
- name: pairs
  ranks: [2, 4]
  points: 3
  require: [MPI_Wtime]
  traffic: &sizes {sizes: [32KiB, 64KiB, 128KiB, 256KiB, 512KiB, 1MiB, 2MiB]}
  expect: &plausible
    - not_regex: '^wrong trip: .*'
    - {table: ranges.txt, ignore_lines: ['^wrong trip: ']}
  plots:
    - title: Round-trip time by message size
      x: {column: 1, label: Message size, unit: B, scale: log2}
      y: {column: 2, error: 3, label: Round-trip time, unit: s, scale: log}

- name: slow-partner
  ranks: 2
  points: 1
  args: [slow]
  require: [MPI_Wtime]
  traffic: *sizes
  expect: *plausible

- name: statistics
  ranks: 4
  points: 1
  args: [recorded]
  stdin: times-4.txt
  expect: {table: summary-4.txt, tolerance: 2e-9}

- name: more-pairs
  hidden: true
  ranks: [6, 8]
  points: 3
  require: [MPI_Wtime]
  traffic: *sizes
  expect: *plausible

- name: random-statistics
  hidden: true
  ranks: 6
  points: 2
  args: [recorded]
  generate: {program: generate.c, args: ["{seed}", "{ranks}"]}
  expect: {table: summary.txt, generated: true, tolerance: 2e-9}
