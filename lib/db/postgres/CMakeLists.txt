gmsync_library(db_postgres PUBLIC gmsync_db PRIVATE PkgConfig::pq ${SOCI_postgresql})
# SOCI does not export the type information that this check needs.
set_source_files_properties(connection.cpp PROPERTIES COMPILE_OPTIONS -fno-sanitize=vptr)
