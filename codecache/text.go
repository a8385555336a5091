package codecache

import (
	"errors"
	"fmt"
	"os"

	"golang.org/x/sys/unix"

	"github.com/moka/moka/internal/layout"
)

// text is executable memory: a memory file that is mapped once, for reading and executing, and
// changed only through its descriptor. A second, writable view would count twice in resident memory.
type text struct {
	fd    int
	start layout.Addr
}

// mapText replaces size bytes of the reservation at start.
func mapText(start layout.Addr, size int) (text, error) {
	fd, err := unix.MemfdCreate("moka-code", unix.MFD_CLOEXEC)
	if err != nil {
		return text{}, fmt.Errorf("create the code cache's memory file: %w", err)
	}
	t := text{fd, start}
	if err = unix.Ftruncate(fd, int64(size)); err == nil {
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

// write puts code at offset, where no thread is running.
func (t text) write(offset int, code []byte) error {
	for done := 0; done < len(code); {
		n, err := unix.Pwrite(t.fd, code[done:], int64(offset+done))
		if err != nil {
			return fmt.Errorf("write to the code cache: %w", err)
		}
		done += n
	}
	syncInstructions(t.start+layout.Addr(offset), len(code))
	return nil
}

// release gives the whole pages between two offsets back to the kernel.
func (t text) release(from, to int) error {
	page := os.Getpagesize()
	if from, to = layout.AlignUp(from, page), to&^(page-1); from >= to {
		return nil
	}
	return unix.Fallocate(t.fd, unix.FALLOC_FL_PUNCH_HOLE|unix.FALLOC_FL_KEEP_SIZE, int64(from), int64(to-from))
}

func (t text) close() error { return unix.Close(t.fd) }
