package libc

import (
	"github.com/moka/moka/internal/platform/rlimit"
	"github.com/moka/moka/internal/runtime/layout"
)

// With a C library, each of Go's threads is a pthread, and takes a stack of 8 MB and an arena of 64 MB that it hardly
// touches. That matters only under a limit, where Go would end the process for want of them.

// FitLimits has new threads take little, if addresses or memory are limited. It is for a program that owns its process,
// at its start. Their stacks are as large as before from the first Open on, since C's own threads need those.
func FitLimits() {
	if !IsLinked() || rlimit.Addresses.Soft() == rlimit.None && rlimit.Data.Soft() == rlimit.None {
		return
	}
	const arenaMax, stackSize = -8, 256 << 10 // the first is M_ARENA_MAX
	c := &Library{linker: process.linker}
	c.Malloc, c.Free = c.Symbol("malloc"), c.Symbol("free")
	c.callByName("mallopt", layout.Addr(layout.IntValue(arenaMax)), 1)
	process.usualStack = c.swapStackSize(stackSize)
}

// swapStackSize sets the size of new threads' stacks, and returns the old one or zero.
func (c *Library) swapStackSize(size layout.Addr) (old layout.Addr) {
	_ = c.withScratch(func(at layout.Addr) error { // with no memory, nothing changes
		attributes := at + 8
		c.callByName("pthread_attr_init", attributes)
		c.callByName("pthread_attr_getstacksize", attributes, at)
		c.callByName("pthread_attr_setstacksize", attributes, size)
		c.callByName("pthread_setattr_default_np", attributes)
		c.callByName("pthread_attr_destroy", attributes)
		old = *at.Addr()
		return nil
	})
	return old
}

// callByName calls a function if the library has it.
func (c *Library) callByName(name string, args ...layout.Addr) {
	if function := c.Symbol(name); function != 0 {
		c.call(function, args...)
	}
}
