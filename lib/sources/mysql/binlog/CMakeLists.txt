find_package(ZLIB REQUIRED)
gmsync_library(source_mysql_binlog PUBLIC gmsync_db_mysql PRIVATE PkgConfig::mariadb Threads::Threads ZLIB::ZLIB)
