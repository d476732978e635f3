pargrade_module(execute USES pg_model pg_probe pg_sandbox pg_splice pg_toolchain)
