package store

import (
	"bytes"
	"fmt"
	"hash/fnv"
	"path/filepath"

	"github.com/moka/moka/internal/platform/filesys"
)

// ProgramIdentity names this very program, for a key. A copy has the same one, as the layers of a container image need.
func ProgramIdentity() (string, error) { return identify(programPath, hasBuildID) }

// LibraryIdentity is ProgramIdentity for a JDK.
func LibraryIdentity(javaHome string) (string, error) {
	// The image starts with the sizes and a hash table of all that it holds.
	return identify(filepath.Join(javaHome, "lib", "modules"), nil)
}

// hasBuildID reports whether the start of an executable has the note in which Go's linker puts a hash of the rest.
func hasBuildID(start []byte) bool {
	const noteStart, shortestID = "\x00\x00\x00\x04\x00\x00\x00Go\x00\x00", 40
	at := bytes.Index(start, []byte(noteStart))
	return at > 0 && start[at-1] >= shortestID
}

// identify describes a file by its size and its start, and by when it was written unless the start tells all.
func identify(path string, tellsAll func(start []byte) bool) (string, error) {
	var buffer [4096]byte
	start, s, err := filesys.ReadStart(path, buffer[:])
	if err != nil {
		return "", err
	}
	written := s.Modified.UnixNano()
	if tellsAll != nil && tellsAll(start) {
		written = 0
	}
	sum := fnv.New64a()
	sum.Write(start)
	return fmt.Sprintln(s.Size, sum.Sum64(), written), nil
}
