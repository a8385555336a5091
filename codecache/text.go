package codecache

import (
	"errors"
	"fmt"
	"os"

	"golang.org/x/sys/unix"

	"github.com/moka/moka/internal/platform/addrspace"
	"github.com/moka/moka/internal/runtime/layout"
)

// text is executable memory: a memory file that is mapped once, for reading and executing, and
// changed only through its descriptor. So no address of the process can write code.
type text struct {
	fd    int
	start layout.Addr
	// anonymous says that the pages belong to no file, and that fd is the process's memory.
	anonymous bool
	// refusal is why the system gives no executable memory. The code then lies in plain memory, and must never run.
	refusal error
}

// mapText replaces size bytes of the reservation at start.
func mapText(start layout.Addr, size int) (text, error) {
	t, err := mapExecutable(start, size)
	if errors.Is(err, os.ErrPermission) || errors.Is(err, unix.ENOSYS) {
		return text{start: start, refusal: err}, nil
	}
	return t, err
}

// Refusal returns why the system lets nothing in the cache run, or nil.
func (c *Cache) Refusal() error { return c.text.refusal }

// largestFile returns the process's limit on the size of files, which holds for a memory file too.
func largestFile() uint64 {
	limit := unix.Rlimit{Cur: unix.RLIM_INFINITY}
	_ = unix.Getrlimit(unix.RLIMIT_FSIZE, &limit) // fails only on a bad argument
	return limit.Cur
}

func mapExecutable(start layout.Addr, size int) (text, error) {
	fd, err := unix.MemfdCreate("moka-code", unix.MFD_CLOEXEC)
	if err != nil {
		return text{}, fmt.Errorf("create the code cache's memory file: %w", err)
	}
	t := text{fd: fd, start: start}
	err = unix.Ftruncate(fd, int64(size))
	if err == nil {
		err = t.mapPages(0, size)
	}
	if err != nil {
		return text{}, errors.Join(fmt.Errorf("map %d bytes of executable memory: %w", size, err), t.close())
	}
	return t, nil
}

func (t text) mapPages(offset, size int) error {
	_, err := unix.MmapPtr(t.fd, int64(offset), (t.start + layout.Addr(offset)).Pointer(), uintptr(size),
		unix.PROT_READ|unix.PROT_EXEC, unix.MAP_SHARED|unix.MAP_FIXED)
	return err
}

// MakeAnonymous moves an empty cache to pages that belong to no file, which are the only ones that
// perf names by a map. They are not writable either: the kernel writes them, as it does for a debugger.
func (c *Cache) MakeAnonymous() error {
	fd, err := unix.Open("/proc/self/mem", unix.O_WRONLY|unix.O_CLOEXEC, 0)
	if err != nil {
		return fmt.Errorf("open /proc/self/mem for the perf map: %w", err)
	}
	old := c.text
	c.text = text{fd: fd, start: old.start, anonymous: true}
	_, err = unix.MmapPtr(-1, 0, old.start.Pointer(), uintptr(c.space.size)<<granuleShift,
		unix.PROT_READ|unix.PROT_EXEC, unix.MAP_PRIVATE|unix.MAP_ANONYMOUS|unix.MAP_NORESERVE|unix.MAP_FIXED)
	return errors.Join(err, old.close())
}

// write puts code at offset, where no thread is running.
func (t text) write(offset int, code []byte) error {
	if t.refusal != nil {
		return copyToPlainMemory(t.start+layout.Addr(offset), code)
	}
	position := int64(offset)
	if t.anonymous {
		position += int64(t.start)
	}
	for done := 0; done < len(code); {
		n, err := unix.Pwrite(t.fd, code[done:], position+int64(done))
		if err != nil {
			return fmt.Errorf("write to the code cache: %w", err)
		}
		done += n
	}
	syncInstructions(t.start+layout.Addr(offset), len(code))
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

// forgetOldCode follows a write between two offsets that have held other code.
func (t text) forgetOldCode(from, to int) error {
	// An emulator such as qemu cannot see the write, and drops its translations only when their pages are
	// mapped again. That would empty anonymous pages.
	if !t.anonymous {
		page := os.Getpagesize()
		from &^= page - 1
		if err := t.mapPages(from, layout.AlignUp(to, page)-from); err != nil {
			return err
		}
	}
	return syncCores()
}

// release gives the whole pages between two offsets back to the kernel.
func (t text) release(from, to int) error {
	page := os.Getpagesize()
	from, to = layout.AlignUp(from, page), to&^(page-1)
	if from >= to {
		return nil
	}
	if t.anonymous {
		return unix.Madvise(layout.Slice[byte](t.start+layout.Addr(from), to-from), unix.MADV_DONTNEED)
	}
	return unix.Fallocate(t.fd, unix.FALLOC_FL_PUNCH_HOLE|unix.FALLOC_FL_KEEP_SIZE, int64(from), int64(to-from))
}

func (t text) close() error {
	if t.refusal != nil {
		return nil
	}
	return unix.Close(t.fd)
}
