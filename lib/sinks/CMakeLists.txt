add_subdirectory(kafka)
add_subdirectory(parquet)
add_subdirectory(clickhouse)
