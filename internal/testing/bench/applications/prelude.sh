# This runs before each application's run.sh, in an empty folder. $VM is the command that stands for java, and $here is
# the application's folder. Only what runs on $VM is timed. A "needs" line in run.sh names Debian's packages.
set -eu
export LC_ALL=C.UTF-8 TZ=UTC
work=$PWD
jars=/usr/share/java

build() {
    "$JAVA_HOME/bin/javac" -J-XX:TieredStopAtLevel=1 -J-XX:+UseSerialGC -proc:none -nowarn "$@" >&2
}

# Prints a checksum of a folder's files, which both VMs must agree on.
digest() (
    cd "$1"
    echo "$1: $(find . -type f | wc -l) files $(find . -type f | sort | xargs sha256sum | sha256sum | cut -c1-32)"
)

. "$here/run.sh"
