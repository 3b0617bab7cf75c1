find_package(CURL REQUIRED)
reconciler_module(mail ROW 1 USES base PRIVATE CURL::libcurl)
