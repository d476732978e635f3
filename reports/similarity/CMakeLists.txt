pargrade_module(similarity USES pg_pages)
