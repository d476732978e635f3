pargrade_module(download USES pg_collect pg_roster)
