gmsync_library(db PUBLIC gmsync_model ${SOCI_core})
add_subdirectory(mysql)
add_subdirectory(postgres)
add_subdirectory(sqlite)
