pargrade_module(batch USES pg_execute pg_judge pg_ledger pg_source pg_store)
