pargrade_module(client USES pg_model PRIVATELY pg_collect pg_splice pg_transfer)
