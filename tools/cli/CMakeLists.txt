antidrift_library(antidrift_cli antidrift_store antidrift_settings antidrift_firewall antidrift_sandbox antidrift_audit
                  antidrift_doctor antidrift_installer PkgConfig::CLI11)
antidrift_program(antidrift antidrift_cli)
# CLI11 takes long to optimise, and runs once.
set_source_files_properties(verb.cpp PROPERTIES COMPILE_OPTIONS -O0)
