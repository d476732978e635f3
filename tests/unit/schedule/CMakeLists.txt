pargrade_unit_tests(schedule USES pg_schedule SOURCES fake.c)
