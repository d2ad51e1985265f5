find_program(NPM npm REQUIRED)

# Installs the locked dependencies of the package in `folder`, without its devDependencies, into the current build
# folder. `out` names a file for other steps to depend on.
function(antidrift_npm_install folder out)
  set(manifests ${folder}/package.json ${folder}/package-lock.json ${folder}/.npmrc)
  set(stamp ${CMAKE_CURRENT_BINARY_DIR}/npm-installed)
  add_custom_command(
    OUTPUT ${stamp}
    COMMAND ${CMAKE_COMMAND} -E copy ${manifests} .
    COMMAND ${NPM} ci --omit=dev --prefer-offline --loglevel=error
    COMMAND ${CMAKE_COMMAND} -E touch ${stamp}
    DEPENDS ${manifests}
    COMMENT "Installing the npm packages of ${folder}"
    VERBATIM)
  set(${out} ${stamp} PARENT_SCOPE)
endfunction()
