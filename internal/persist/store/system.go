package store

import (
	"os"

	"github.com/moka/moka/internal/platform/addrspace"
	"github.com/moka/moka/internal/platform/errno"
	"github.com/moka/moka/internal/platform/filesys"
	"github.com/moka/moka/internal/runtime/layout"
)

const programPath = "/proc/self/exe"

// lock locks a file or a folder until it is closed. If another has the lock, it waits or returns ErrBusy.
func lock(file *os.File, wait bool) error {
	err := filesys.Lock(file, wait)
	if err == errno.EAGAIN {
		return ErrBusy
	}
	return err
}

// freeBytes returns the room on a folder's disk, or zero if that is not known.
func freeBytes(dir *os.File) uint64 {
	disk, _ := filesys.Descriptor(dir.Fd()).Volume()
	return disk.UsableBlocks * uint64(disk.BlockSize)
}

// MapStart maps the first size bytes of the file, copy-on-write, until Unmap.
func (f *File) MapStart(size int) ([]byte, error) {
	return addrspace.MapBytes(f.file, size, addrspace.CopyOnWrite())
}

// Unmap releases what MapStart has returned.
func Unmap(mapping []byte) error { return addrspace.UnmapBytes(mapping) }

// MapData replaces the pages at an address by those at a position in the file, copy-on-write.
func (f *File) MapData(at layout.Addr, position, size int) error {
	return addrspace.Between(at, at+layout.Addr(size)).Overlay(f.file, int64(position), addrspace.CopyOnWrite())
}

// MapCode is MapData for pages that are executed, and cannot be written.
func (f *File) MapCode(at layout.Addr, position, size int) error {
	return addrspace.Between(at, at+layout.Addr(size)).Overlay(f.file, int64(position), addrspace.Executable())
}
