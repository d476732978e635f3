pargrade_module(reports USES pg_judge ${CSV_LIBRARY})
