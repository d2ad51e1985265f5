find_package(GTest REQUIRED)
include(GoogleTest)

antidrift_subfolders()
