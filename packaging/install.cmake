# What `cmake --install` installs, and the Debian package that cpack makes of it.
include(GNUInstallDirs)
set(CPACK_PACKAGE_CONTACT "The reconciler authors <reconciler@example.org>"
    CACHE STRING "The package's maintainer")

set(generated ${PROJECT_BINARY_DIR}/packaging)
string(TIMESTAMP now "%a, %d %b %Y %H:%M:%S +0000" UTC)
configure_file(packaging/changelog.in ${generated}/changelog @ONLY)
install(CODE "
  execute_process(COMMAND \"$<TARGET_FILE:reconciler>\" generate man COMMAND gzip -9n
                  OUTPUT_FILE \"${generated}/reconciler.1.gz\" COMMAND_ERROR_IS_FATAL ANY)
  execute_process(COMMAND \"$<TARGET_FILE:reconciler>\" generate bash
                  OUTPUT_FILE \"${generated}/reconciler\" COMMAND_ERROR_IS_FATAL ANY)
  execute_process(COMMAND gzip -9nkf \"${generated}/changelog\" COMMAND_ERROR_IS_FATAL ANY)")

install(TARGETS reconciler)
install(FILES ${generated}/reconciler.1.gz DESTINATION ${CMAKE_INSTALL_MANDIR}/man1)
install(FILES ${generated}/reconciler
        DESTINATION ${CMAKE_INSTALL_DATADIR}/bash-completion/completions)
install(FILES packaging/reconciler.service DESTINATION lib/systemd/system)
install(FILES README.md CHANGELOG.md CONTRIBUTING.md ${generated}/changelog.gz TYPE DOC)
install(FILES LICENSE.md TYPE DOC RENAME copyright)
install(DIRECTORY docs examples TYPE DOC)
install(FILES docker/delta-rules.js DESTINATION ${CMAKE_INSTALL_DOCDIR}/docker)

set(CPACK_GENERATOR DEB)
set(CPACK_PACKAGE_DIRECTORY ${PROJECT_BINARY_DIR})
set(CPACK_STRIP_FILES ON)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_DESCRIPTION
    "Merges duplicate persons in a SPARQL store or in RDF files, with a journal,
undo and review. It also keeps a single view of records from several
systems, and finds duplicate rows in tables.")
set(CPACK_DEBIAN_PACKAGE_SECTION database)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_PACKAGE_DEPENDS passwd)
set(CPACK_DEBIAN_PACKAGE_RECOMMENDS "ca-certificates, tzdata")
set(CPACK_DEBIAN_PACKAGE_CONTROL_EXTRA
    ${CMAKE_CURRENT_LIST_DIR}/postinst ${CMAKE_CURRENT_LIST_DIR}/prerm)
set(CPACK_DEBIAN_PACKAGE_CONTROL_STRICT_PERMISSION ON)
include(CPack)
