add_subdirectory(mysql)
add_subdirectory(sqlite)
