pargrade_unit_tests(store USES pg_store)
