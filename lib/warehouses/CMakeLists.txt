add_subdirectory(sql)
add_subdirectory(mysql)
add_subdirectory(postgres)
add_subdirectory(sqlite)
