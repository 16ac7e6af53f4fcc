add_subdirectory(mysql)
add_subdirectory(odbc)
add_subdirectory(postgres)
add_subdirectory(sqlite)
