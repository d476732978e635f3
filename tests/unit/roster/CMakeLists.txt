pargrade_unit_tests(roster USES pg_roster)
