antidrift_program(antidrift-test-window PkgConfig::gtk+-3.0)
