find_package(ZLIB REQUIRED)
gmsync_library(source_mysql PUBLIC gmsync_ports PRIVATE gmsync_db_mysql Threads::Threads ZLIB::ZLIB)
