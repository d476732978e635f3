pargrade_unit_tests(judge USES pg_judge pg_grades)
