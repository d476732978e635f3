pargrade_module(sandbox USES pg_base PkgConfig::seccomp)
add_dependencies(pg_sandbox pargrade-init)
