gmsync_library(db_sqlite PUBLIC gmsync_db PkgConfig::sqlite PRIVATE ${SOCI_sqlite3})
