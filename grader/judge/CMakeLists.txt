pargrade_module(judge USES pg_course pg_evidence pg_match)
