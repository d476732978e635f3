pargrade_module(reports USES pg_course ${CSV_LIBRARY})
