pargrade_module(release USES pg_download pg_pages)
