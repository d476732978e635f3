pargrade_module(watch USES pg_batch pg_ledger)
