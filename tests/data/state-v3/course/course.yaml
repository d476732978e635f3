timezone: America/New_York
late: {penalty: 10% per day, days: 1}
tasks:
  task: {due: 2024-06-10 08:00, closes: 2024-06-20 08:00}
