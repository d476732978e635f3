pargrade_unit_tests(watch USES pg_watch)
