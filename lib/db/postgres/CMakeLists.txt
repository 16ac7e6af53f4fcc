gmsync_library(db_postgres PUBLIC gmsync_db PRIVATE PkgConfig::pq ${SOCI_postgresql})
