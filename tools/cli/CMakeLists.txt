antidrift_library(antidrift_cli antidrift_store antidrift_settings antidrift_firewall antidrift_sandbox antidrift_audit
                  antidrift_doctor antidrift_installer PkgConfig::CLI11)
antidrift_program(antidrift antidrift_cli)
