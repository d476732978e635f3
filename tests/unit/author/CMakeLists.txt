pargrade_unit_tests(author USES pg_author)
