gmsync_library(db_mysql PUBLIC gmsync_model PRIVATE PkgConfig::mariadb)
