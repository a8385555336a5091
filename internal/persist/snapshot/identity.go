package snapshot

import (
	"bytes"
	"fmt"
	"hash/fnv"
	"os"
	"path/filepath"

	"golang.org/x/sys/unix"
)

// Identity names this very program and a JDK, for a key. A copy of both has the same one, as the layers of a container image need.
func Identity(javaHome string) (string, error) {
	program, err := identify("/proc/self/exe", hasBuildID)
	if err != nil {
		return "", err
	}
	// The image starts with the sizes and a hash table of all that it holds.
	library, err := identify(filepath.Join(javaHome, "lib", "modules"), nil)
	return program + library, err
}

// hasBuildID reports whether the start of an executable has the note in which Go's linker puts a hash of the rest.
func hasBuildID(start []byte) bool {
	const noteStart, shortestID = "\x00\x00\x00\x04\x00\x00\x00Go\x00\x00", 40
	at := bytes.Index(start, []byte(noteStart))
	return at > 0 && start[at-1] >= shortestID
}

// identify describes a file by its size and its start, and by when it was written unless the start tells all.
func identify(path string, tellsAll func(start []byte) bool) (string, error) {
	fd, err := unix.Open(path, unix.O_RDONLY|unix.O_CLOEXEC, 0)
	if err != nil {
		return "", &os.PathError{Op: "open", Path: path, Err: err}
	}
	defer unix.Close(fd)
	var stat unix.Stat_t
	var buffer [4096]byte
	n, err := unix.Read(fd, buffer[:])
	if err == nil {
		err = unix.Fstat(fd, &stat)
	}
	if err != nil {
		return "", &os.PathError{Op: "read", Path: path, Err: err}
	}
	if tellsAll != nil && tellsAll(buffer[:n]) {
		stat.Mtim = unix.Timespec{}
	}
	sum := fnv.New64a()
	sum.Write(buffer[:n])
	return fmt.Sprintln(stat.Size, sum.Sum64(), stat.Mtim.Nano()), nil
}
