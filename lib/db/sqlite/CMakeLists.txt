gmsync_library(db_sqlite PUBLIC gmsync_db PkgConfig::sqlite PRIVATE ${SOCI_sqlite3})
# SOCI does not export the type information that this check needs.
set_source_files_properties(session.cpp PROPERTIES COMPILE_OPTIONS -fno-sanitize=vptr)
