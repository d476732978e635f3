pargrade_module(base USES PkgConfig::nettle PkgConfig::jansson m)
