gmsync_library(db_odbc PUBLIC gmsync_db PRIVATE PkgConfig::odbc PkgConfig::utf8proc Threads::Threads)
