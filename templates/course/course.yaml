# This file holds for the whole course. Every key may be left out.

# Dates are read in this zone: an IANA name, such as America/New_York or Europe/Berlin.
timezone: @TIMEZONE@

# Each task's dates. Work that comes after `due` is graded and flagged, until the task `closes`.
# tasks:
#   first-task: {opens: 2030-10-22, due: 2030-10-31 20:00, closes: 2030-11-07}

# What late work costs. Without a penalty it loses nothing.
# late: {grace: 15min, penalty: 10% per day, days: 3}

# Settings for every task. A task's or a test's own setting wins.
# defaults: {timeout: 20s, memory: 1GiB, flags: [-Wall]}

# For private repositories. The token itself stays in the environment.
# git: {token_variable: PARGRADE_GIT_TOKEN, token_hosts: [git.example.org]}

# `share` lets NCCL ranks share a GPU; `emulate` lets `grade` run CUDA on the CPU.
# gpus: {share: true, emulate: true}
