antidrift_library(antidrift_judge antidrift_protocol)
antidrift_embed(antidrift_judge shipped_app_files ${CMAKE_SOURCE_DIR}/config/desktop/apps.json)
