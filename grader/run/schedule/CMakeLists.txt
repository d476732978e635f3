pargrade_module(schedule USES pg_execute pg_store)
