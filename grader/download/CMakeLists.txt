pargrade_module(download USES pg_batch pg_roster)
