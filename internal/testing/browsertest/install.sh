#!/bin/sh
# Makes sure that there is a Chromium, in which the tests open the tools' pages.
set -eu

command -v chromium >/dev/null && exit

if [ "$(id -u)" = 0 ] && command -v apt-get >/dev/null; then
	echo "Installing chromium" >&2
	apt-get update -qq >&2
	DEBIAN_FRONTEND=noninteractive exec apt-get install -y -qq --no-install-recommends chromium fonts-dejavu-core >&2
fi

echo "The tests of the tools' pages need Chromium: install the package chromium." >&2
exit 1
