#!/bin/sh
# Prints the first JDK 25 among the folders given as arguments. If there is none, it installs one:
# from the system's packages if they have it, or else from conda-forge into .jdk.
set -eu

prefix=$PWD/.jdk
package=openjdk-25-jdk-headless

# Ends the script if one of the arguments is a whole JDK 25.
offer() {
	for dir; do
		if [ -x "$dir/bin/javac" ] && grep -qs '^JAVA_VERSION="25[."]' "$dir/release"; then
			cd "$dir" && pwd -P
			exit
		fi
	done
}

offer "$@" "$prefix/lib/jvm"

if [ "$(id -u)" = 0 ] && command -v apt-get >/dev/null && apt-get update -qq >&2 && apt-cache show $package >/dev/null 2>&1; then
	echo "Installing $package" >&2
	DEBIAN_FRONTEND=noninteractive apt-get install -y -qq $package >&2 && offer /usr/lib/jvm/java-25-openjdk-*
fi

if command -v micromamba >/dev/null; then
	echo "Installing JDK 25 from conda-forge into $prefix" >&2
	micromamba create -q -y -p "$prefix" --override-channels -c conda-forge openjdk=25 >&2 && offer "$prefix/lib/jvm"
fi

cat >&2 <<END
No JDK 25 was found, and none could be installed. Do one of these, then run make again:
  - install the package $package
  - unpack a JDK 25 from https://adoptium.net and set JAVA_HOME to its folder
  - put micromamba on the PATH
END
exit 1
