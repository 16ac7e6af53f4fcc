gmsync_library(engine PUBLIC gmsync_policy gmsync_ports Threads::Threads)
