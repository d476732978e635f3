pargrade_module(roster USES pg_base ${CSV_LIBRARY} m)
