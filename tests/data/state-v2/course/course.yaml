timezone: America/New_York
late: {grace: 15min, penalty: 20%}
tasks:
  task: {due: 2025-10-31 20:00, attempts: best, rubric: {style: 2}}
