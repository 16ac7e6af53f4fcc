add_subdirectory(mysql)
add_subdirectory(postgres)
add_subdirectory(sqlite)
