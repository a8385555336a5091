// Package execmem provides memory for generated code.
//
// It is a memory file that is mapped once, for reading and executing, and changed only through its descriptor.
// So no address of the process can write code. The caller sees to it that no thread runs what is being changed.
package execmem

import (
	"errors"
	"fmt"
	"os"

	"golang.org/x/sys/unix"

	"github.com/moka/moka/internal/platform/addrspace"
	"github.com/moka/moka/internal/runtime/layout"
)

// Memory is a range of executable memory.
type Memory struct {
	fd     int
	region addrspace.Region
	// anonymous says that the pages belong to no file, and that fd is the process's memory.
	anonymous bool
	// refusal is why the system gives no executable memory. The code then lies in plain memory, and must never run.
	refusal error
}

// Map replaces a part of a reservation, which must be within rlimit.FileSize: that holds for a memory file too.
func Map(region addrspace.Region) (Memory, error) {
	m, err := mapExecutable(region)
	if errors.Is(err, os.ErrPermission) || errors.Is(err, unix.ENOSYS) {
		return Memory{region: region, refusal: err}, nil
	}
	return m, err
}

// Refusal returns why the system lets nothing in the memory run, or nil.
func (m Memory) Refusal() error { return m.refusal }

// CanBeOverlaid reports whether the code of another file may be mapped over a part of the memory.
func (m Memory) CanBeOverlaid() bool { return m.refusal == nil && !m.anonymous }

func mapExecutable(region addrspace.Region) (Memory, error) {
	size := int(region.Size)
	fd, err := unix.MemfdCreate("moka-code", unix.MFD_CLOEXEC)
	if err != nil {
		return Memory{}, fmt.Errorf("create the code cache's memory file: %w", err)
	}
	m := Memory{fd: fd, region: region}
	err = unix.Ftruncate(fd, int64(size))
	if err == nil {
		err = m.Remap(0, size)
	}
	if err != nil {
		return Memory{}, errors.Join(fmt.Errorf("map %d bytes of executable memory: %w", size, err), m.Close())
	}
	return m, nil
}

func (m Memory) address(offset int) layout.Addr { return m.region.Start + layout.Addr(offset) }

// Remap puts the memory's own pages at an offset, whatever is mapped there.
func (m Memory) Remap(offset, size int) error {
	_, err := unix.MmapPtr(m.fd, int64(offset), m.address(offset).Pointer(), uintptr(size),
		unix.PROT_READ|unix.PROT_EXEC, unix.MAP_SHARED|unix.MAP_FIXED)
	return err
}

// MakeAnonymous moves empty memory to pages that belong to no file, which are the only ones that
// perf names by a map. They are not writable either: the kernel writes them, as it does for a debugger.
func (m *Memory) MakeAnonymous() error {
	fd, err := unix.Open("/proc/self/mem", unix.O_WRONLY|unix.O_CLOEXEC, 0)
	if err != nil {
		return fmt.Errorf("open /proc/self/mem for the perf map: %w", err)
	}
	old := *m
	*m = Memory{fd: fd, region: old.region, anonymous: true}
	_, err = unix.MmapPtr(-1, 0, m.region.Start.Pointer(), m.region.Size,
		unix.PROT_READ|unix.PROT_EXEC, unix.MAP_PRIVATE|unix.MAP_ANONYMOUS|unix.MAP_NORESERVE|unix.MAP_FIXED)
	return errors.Join(err, old.Close())
}

// Write puts code at offset, where no thread is running.
func (m Memory) Write(offset int, code []byte) error {
	if m.refusal != nil {
		return copyToPlainMemory(m.address(offset), code)
	}
	position := int64(offset)
	if m.anonymous {
		position += int64(m.region.Start)
	}
	for done := 0; done < len(code); {
		n, err := unix.Pwrite(m.fd, code[done:], position+int64(done))
		if err != nil {
			return fmt.Errorf("write to the code cache: %w", err)
		}
		done += n
	}
	syncInstructions(m.address(offset), len(code))
	return nil
}

func copyToPlainMemory(at layout.Addr, code []byte) error {
	end := at + layout.Addr(len(code))
	pages := addrspace.NewArea(at, end, layout.Addr(os.Getpagesize()))
	if !pages.Grow(end, addrspace.ForVM) {
		return addrspace.Refusal("the stubs")
	}
	copy(at.Bytes(len(code)), code)
	return nil
}

// Rewritten follows a write between two offsets that have held other code.
func (m Memory) Rewritten(from, to int) error {
	// An emulator such as qemu cannot see the write, and drops its translations only when their pages are
	// mapped again. That would empty anonymous pages.
	if !m.anonymous {
		page := os.Getpagesize()
		from &^= page - 1
		if err := m.Remap(from, layout.AlignUp(to, page)-from); err != nil {
			return err
		}
	}
	return syncCores()
}

// Release gives the whole pages between two offsets back to the kernel.
func (m Memory) Release(from, to int) error {
	page := os.Getpagesize()
	from, to = layout.AlignUp(from, page), to&^(page-1)
	if from >= to {
		return nil
	}
	if m.anonymous {
		return addrspace.Between(m.address(from), m.address(to)).Evict()
	}
	return unix.Fallocate(m.fd, unix.FALLOC_FL_PUNCH_HOLE|unix.FALLOC_FL_KEEP_SIZE, int64(from), int64(to-from))
}

// Close gives back the descriptor. The addresses stay with their reservation.
func (m Memory) Close() error {
	if m.refusal != nil {
		return nil
	}
	return unix.Close(m.fd)
}
