pargrade_module(ledger USES pg_judge pg_store)
