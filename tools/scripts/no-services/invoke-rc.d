#!/bin/sh
# Nothing is started, stopped or restarted.
exit 0
