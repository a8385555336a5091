package rt

import (
	"sync"
	"time"

	"github.com/moka/moka/internal/platform/processors"
)

// processorCount remembers the last count for a moment, since programs ask often and counting reads files.
type processorCount struct {
	mu      sync.Mutex
	count   int
	counted time.Duration // since the VM started
}

// AvailableProcessors returns what Runtime.availableProcessors does. It follows a change of affinity or quota.
func (vm *VM) AvailableProcessors() int {
	const shelfLife = 20 * time.Millisecond
	last := &vm.processors
	last.mu.Lock()
	defer last.mu.Unlock()
	if now := time.Since(vm.Started); vm.Options.ProcessorsVary && now-last.counted > shelfLife {
		last.count = processors.Available(vm.Options.UseContainerSupport)
		last.counted = now
	}
	return last.count
}
