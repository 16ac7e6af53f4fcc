find_library(CSV_LIBRARY csv REQUIRED)

gmsync_library(catalog_s3 PUBLIC gmsync_ports gmsync_db_s3 PRIVATE gmsync_db ${CSV_LIBRARY} ${THRIFT_LIBRARY})
target_include_directories(gmsync_catalog_s3 SYSTEM PRIVATE ${THRIFT_INCLUDE_DIR})
