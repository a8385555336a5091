package execmem

import (
	"fmt"

	"golang.org/x/sys/unix"

	"github.com/moka/moka/internal/runtime/layout"
)

// syncInstructions removes the n bytes at start from the instruction cache of every core.
func syncInstructions(start layout.Addr, n int)

// AllowReuse returns an error if Rewritten cannot work. Only the first call takes any time.
func AllowReuse() error { return membarrier(registerPrivateExpeditedSyncCore) }

// syncCores has every core that runs this process execute an instruction barrier. Until it does, a core
// may hold instructions that it fetched from an address before the code there was replaced.
func syncCores() error { return membarrier(privateExpeditedSyncCore) }

// The commands of membarrier(2).
const (
	privateExpeditedSyncCore         = 1 << 5
	registerPrivateExpeditedSyncCore = 1 << 6
)

func membarrier(command uintptr) error {
	_, _, errno := unix.Syscall(unix.SYS_MEMBARRIER, command, 0, 0)
	if errno != 0 {
		return fmt.Errorf("synchronise the cores for new code: membarrier: %w", errno)
	}
	return nil
}
