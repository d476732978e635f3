# bell.txt is from `generate 1 200003 37`. The test for races stands first, so that a race gets one
# verdict whatever it does to the counts.
- name: no-races
  ranks: 2
  threads: 4
  points: 3
  sanitize: races
  args: ["1", "200003", "37"]
  expect: &bell
    - &all-counted {not_regex: '^wrong count: .*'}
    - {file: histogram.txt, table: bell.txt}

- name: bell
  ranks: [1, 2]
  threads: [1, 2, 4]
  points: 6
  args: ["1", "200003", "37"]
  expect: *bell

- name: many-bins
  hidden: true
  ranks: 2
  threads: 4
  points: 3
  repeat: 3
  args: &many ["{seed}", "500009", "20011"]
  generate: {program: generate.c, args: *many}
  expect: &generated
    - *all-counted
    - {file: histogram.txt, table: histogram.txt, generated: true}

# Fewer bins than threads, and all of them fought over.
- name: few-bins
  hidden: true
  ranks: 2
  threads: 4
  points: 2
  repeat: 3
  args: &few ["{seed}", "500009", "3"]
  generate: {program: generate.c, args: *few}
  expect: *generated

# A machine with fewer cores than threads skips the run; shorten the list to grade on it.
- name: speed-up
  threads: [2, 4]
  points: 4
  args: &large ["{seed}", "30000001", "101"]
  generate: {program: generate.c, args: *large}
  speed: {by: efficiency, scale: {0.5: 0%, 0.75: 100%}}
  expect: *generated

# Without this, slowing down the run on one thread would pay.
- name: speed
  hidden: true
  threads: 2
  points: 2
  args: *large
  generate: {program: generate.c, args: *large}
  speed: {by: reference, scale: {1.5: 100%, 3: 0%}}
  expect: *generated
