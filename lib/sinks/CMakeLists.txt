add_subdirectory(kafka)
