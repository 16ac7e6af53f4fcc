add_subdirectory(sql)
add_subdirectory(postgres)
add_subdirectory(sqlite)
