# What `cmake --install` puts where; docs/installing.md lists it.
include(GNUInstallDirs)
set(shared ${CMAKE_INSTALL_DATADIR}/mdsdf)

install(TARGETS mdsdf)
# The system's C++ library may be older than the compiler's, so an installation has its own.
find_file(cxx_library libstdc++.so.6 PATHS ${CMAKE_CXX_IMPLICIT_LINK_DIRECTORIES} NO_DEFAULT_PATH NO_CACHE REQUIRED)
file(REAL_PATH ${cxx_library} cxx_library)
add_custom_command(OUTPUT runtime/libstdc++.so.6 DEPENDS ${cxx_library} VERBATIM
                   COMMAND ${CMAKE_STRIP} ${cxx_library} -o runtime/libstdc++.so.6)
add_custom_target(cxx_library ALL DEPENDS runtime/libstdc++.so.6)
install(FILES ${PROJECT_BINARY_DIR}/runtime/libstdc++.so.6 DESTINATION lib/mdsdf)
file(RELATIVE_PATH libraries ${CMAKE_INSTALL_FULL_BINDIR} ${CMAKE_INSTALL_PREFIX}/lib/mdsdf)
# Otherwise CMake would keep room for that path with empty entries, which make the loader search the current folder.
set_target_properties(mdsdf PROPERTIES INSTALL_RPATH $ORIGIN/${libraries} BUILD_WITH_INSTALL_RPATH ON
                      INSTALL_RPATH_USE_LINK_PATH ON)

# Laid out as in the checkout, so that the links between them hold.
install(DIRECTORY graphs docs DESTINATION ${shared})
install(PROGRAMS scripts/cluster.py scripts/regress.sh DESTINATION ${shared}/scripts)
install(DIRECTORY tests/graphs/baselines DESTINATION ${shared}/tests/graphs)
install(FILES tests/graphs/examples.yaml DESTINATION ${shared}/tests/graphs)
install(FILES LICENSE DESTINATION ${CMAKE_INSTALL_DOCDIR} RENAME copyright)

# The scripts run ../build/mdsdf, so there it is a link to the installed program.
file(RELATIVE_PATH program ${CMAKE_INSTALL_FULL_DATADIR}/mdsdf/build ${CMAKE_INSTALL_FULL_BINDIR}/mdsdf)
file(CREATE_LINK ${program} ${PROJECT_BINARY_DIR}/installed-program SYMBOLIC)
install(FILES ${PROJECT_BINARY_DIR}/installed-program DESTINATION ${shared}/build RENAME mdsdf)

# Installs, as the file `path`, what mdsdf prints when given the remaining arguments.
function(mdsdf_install_printed path)
  cmake_path(GET path PARENT_PATH folder)
  cmake_path(GET path FILENAME name)
  add_custom_command(OUTPUT ${name} COMMAND mdsdf ${ARGN} > ${name} DEPENDS mdsdf VERBATIM)
  add_custom_target(print_${name} ALL DEPENDS ${name})
  install(FILES ${PROJECT_BINARY_DIR}/${name} DESTINATION ${folder})
endfunction()

mdsdf_install_printed(${shared}/graph.schema.json stars --schema)
mdsdf_install_printed(${CMAKE_INSTALL_MANDIR}/man1/mdsdf.1 man)
mdsdf_install_printed(${CMAKE_INSTALL_DATADIR}/bash-completion/completions/mdsdf.bash completion bash)
mdsdf_install_printed(${CMAKE_INSTALL_DATADIR}/zsh/vendor-completions/_mdsdf completion zsh)
mdsdf_install_printed(${CMAKE_INSTALL_DATADIR}/fish/vendor_completions.d/mdsdf.fish completion fish)
