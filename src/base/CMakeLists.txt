find_package(CURL REQUIRED)
reconciler_module(base ROW 0 PUBLIC fmt::fmt Threads::Threads PRIVATE CURL::libcurl)
