pargrade_unit_tests(pages USES pg_pages)
