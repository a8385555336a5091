#!/bin/sh
# Makes sure that there are the databases and the JDBC drivers on which the tests of this package run.
set -eu

packages="libh2-java libderby-java libpostgresql-jdbc-java postgresql"

ls /usr/share/java/h2.jar /usr/share/java/derby.jar /usr/share/java/postgresql.jar \
	/usr/lib/postgresql/*/bin/initdb >/dev/null 2>&1 && exit

if [ "$(id -u)" = 0 ] && command -v apt-get >/dev/null; then
	echo "Installing $packages" >&2
	apt-get update -qq >&2
	DEBIAN_FRONTEND=noninteractive exec apt-get install -y -qq --no-install-recommends $packages >&2
fi

echo "The tests of package jdbc need databases: install the packages $packages." >&2
exit 1
