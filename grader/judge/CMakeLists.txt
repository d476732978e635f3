pargrade_module(judge USES pg_course pg_model pg_match)
