package addrspace

import (
	"os"
	"slices"
	"unsafe"

	"golang.org/x/sys/unix"

	"github.com/moka/moka/internal/platform/errno"
	"github.com/moka/moka/internal/runtime/layout"
)

// An Access says what may be done with a mapping of a file.
type Access struct{ protection, flags int }

// ReadOnly follows changes to the file.
func ReadOnly() Access { return Access{unix.PROT_READ, unix.MAP_SHARED} }

// ReadWrite changes the file.
func ReadWrite() Access { return Access{writable, unix.MAP_SHARED} }

// CopyOnWrite keeps changes from the file.
func CopyOnWrite() Access { return Access{writable, unix.MAP_PRIVATE} }

// Executable cannot be written.
func Executable() Access { return Access{unix.PROT_READ | unix.PROT_EXEC, unix.MAP_PRIVATE} }

// Synchronous returns the access for a file in persistent memory. The kernel refuses it for any other.
func (a Access) Synchronous() Access {
	return Access{a.protection, a.flags | unix.MAP_SYNC | unix.MAP_SHARED_VALIDATE}
}

// MapFile maps a part of a file for the program. It fails with ENOMEM if that would leave the VM too little.
func MapFile(fd int, position int64, size uintptr, access Access) (Region, error) {
	if err := Check(size); err != nil {
		return Region{}, err
	}
	start, err := unix.MmapPtr(fd, position, nil, size, access.protection, access.flags)
	if err != nil {
		return Region{}, err
	}
	r := Region{layout.Addr(start), size}
	if access.flags&unix.MAP_PRIVATE != 0 && !ForProgram.IsLeft() { // the kernel has committed it
		_ = r.Unmap() // fails only for a range that is not a mapping
		return Region{}, unix.ENOMEM
	}
	return r, nil
}

// Overlay replaces the region's pages by those at a position in a file.
func (r Region) Overlay(file *os.File, position int64, access Access) error {
	flags := access.flags | unix.MAP_FIXED
	_, err := unix.MmapPtr(int(file.Fd()), position, r.Start.Pointer(), r.Size, access.protection, flags)
	return err
}

// OverlayCopy replaces the region's pages by writable ones that hold data.
func (r Region) OverlayCopy(data []byte) error {
	const flags = unix.MAP_PRIVATE | unix.MAP_ANONYMOUS | unix.MAP_FIXED
	_, err := unix.MmapPtr(-1, 0, r.Start.Pointer(), r.Size, writable, flags)
	if err != nil {
		return err
	}
	r.Advise(HugePages) // all of it is used, and they take a fraction of the time to get and to give back
	r.Advise(unix.MADV_POPULATE_WRITE)
	copy(r.Bytes(), data)
	return nil
}

// MapBytes maps the first size bytes of a file for the VM, until UnmapBytes.
func MapBytes(file *os.File, size int, access Access) ([]byte, error) {
	return unix.Mmap(int(file.Fd()), 0, size, access.protection, access.flags)
}

// MapBuffer returns size zeroed bytes, until UnmapBuffer. Unlike make, it survives a refusal.
func MapBuffer(size int) ([]byte, error) {
	return unix.Mmap(-1, 0, size, writable, unix.MAP_PRIVATE|unix.MAP_ANONYMOUS)
}

// UnmapBuffer releases what MapBuffer has returned. It frees the pages piece by piece first, since munmap would lock
// the process's mappings until it had freed them all, and so hold up a collection that commits memory.
func UnmapBuffer(buffer []byte) error {
	const pieceSize = 2 << 20
	for piece := range slices.Chunk(buffer, pieceSize) {
		_ = unix.Madvise(piece, unix.MADV_DONTNEED) // munmap frees what is left
	}
	return unix.Munmap(buffer)
}

// UnmapBytes releases what MapBytes has returned, and refuses anything else.
func UnmapBytes(mapping []byte) error { return unix.Munmap(mapping) }

// Prefetch has the kernel start to read the region's pages from their file.
func (r Region) Prefetch() error { return unix.Madvise(r.Bytes(), unix.MADV_WILLNEED) }

// Sync returns when the changes to the region have reached its file's device.
func (r Region) Sync() error { return unix.Msync(r.Bytes(), unix.MS_SYNC) }

// IsResident reports whether all of the region's pages are in memory.
func (r Region) IsResident() (bool, error) {
	page := uintptr(os.Getpagesize())
	states := make([]byte, layout.AlignUp(r.Size, page)/page)
	first := unsafe.Pointer(unsafe.SliceData(states))
	_, err := errno.Result(unix.Syscall(unix.SYS_MINCORE, uintptr(r.Start), r.Size, uintptr(first)))
	return !slices.ContainsFunc(states, func(state byte) bool { return state&1 == 0 }), err
}
