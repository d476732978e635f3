pargrade_module(execute USES pg_evidence pg_probe pg_sandbox pg_splice pg_toolchain)
