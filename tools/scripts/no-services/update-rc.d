#!/bin/sh
[ "$2" = defaults ] && set -- "$1" defaults-disabled
exec /usr/sbin/update-rc.d "$@"
