find_package(PkgConfig REQUIRED)
find_package(Threads REQUIRED)
find_package(fmt REQUIRED)
find_package(Boost 1.81 REQUIRED CONFIG)
find_package(OpenSSL REQUIRED)

# Each becomes the target PkgConfig::<name>.
foreach(name ldns libcares libmnl libnftnl libidn2 libpsl libsystemd libcap tomlplusplus RapidJSON CLI11
             yaml-cpp)
  pkg_check_modules(${name} REQUIRED IMPORTED_TARGET ${name})
endforeach()
pkg_check_modules(sqlite3 REQUIRED IMPORTED_TARGET sqlite3>=3.40)
