// Package addrspace reserves addresses, commits memory as it is needed, and maps files.
//
// The kernel charges a process for each private page that is writable, touched or not: against ulimit -d and,
// under strict overcommit, against the machine's memory. A reservation is therefore read-only. It reads as zeros,
// so a vector load may reach past the last object.
//
// Go's runtime cannot survive a refusal. Memory for the program is thus granted only if some is left after it.
package addrspace

import (
	"fmt"

	"golang.org/x/sys/unix"

	"github.com/moka/moka/internal/platform/rlimit"
)

// Headroom is how many more bytes the system must be ready to commit after a request, for that to be granted.
type Headroom uintptr

const (
	// ForProgram is for a request whose refusal becomes an OutOfMemoryError.
	ForProgram Headroom = 64 << 20
	// ForRecovery is for what the program needs to handle that error.
	ForRecovery Headroom = 32 << 20
	// ForVM is for what the VM cannot do without.
	ForVM Headroom = 0
)

// IsLeft reports whether the system would commit that much now.
func (h Headroom) IsLeft() bool {
	if h == 0 {
		return true
	}
	probe, err := mapAnonymous(0, uintptr(h), writable, unix.MAP_NORESERVE)
	return err == nil && probe.Unmap() == nil
}

// addressHeadroom is kept for Go's heap, which reserves 64 MB at a time.
const addressHeadroom = 256 << 20

// Limit returns the process's limit on addresses in bytes, as ulimit -v sets it, if there is one.
func Limit() (bytes uint64, limited bool) {
	bytes = rlimit.Addresses.Soft()
	return bytes, bytes != rlimit.None
}

// Check returns ENOMEM if mapping size bytes for the program would leave the VM too few addresses.
func Check(size uintptr) error {
	if _, limited := Limit(); !limited {
		return nil
	}
	probe, err := mapAnonymous(0, size+addressHeadroom, unix.PROT_NONE, unix.MAP_NORESERVE)
	if err != nil {
		return err
	}
	return probe.Unmap()
}

// Refusal returns the error for a purpose that the system has no memory for, with the likely cause.
func Refusal(purpose string) error {
	cause := "the system has no more to promise"
	if limit := rlimit.Data.Soft(); limit != rlimit.None {
		cause = fmt.Sprintf("the process may have %d KB of data, so raise ulimit -d", limit>>10)
	} else if limit, limited := Limit(); limited {
		cause = fmt.Sprintf("the process may have %d KB of addresses, so raise ulimit -v", limit>>10)
	}
	return fmt.Errorf("could not commit memory for %s: %s", purpose, cause)
}
