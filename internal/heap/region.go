package heap

import (
	"fmt"
	"os"
	"unsafe"

	"golang.org/x/sys/unix"

	"github.com/moka/moka/internal/addrspace"
	"github.com/moka/moka/internal/layout"
)

// hugePage is the size of a transparent huge page, and the alignment of the heap's spaces.
const hugePage = 2 << 20

// Region is a range of anonymous memory, which takes no room until it is touched.
type Region struct {
	Start layout.Addr
	Size  uintptr
}

// Map reserves a zeroed, writable region.
func Map(size uintptr) (Region, error) { return mapAt(0, size) }

func mapAt(wanted layout.Addr, size uintptr) (Region, error) {
	p, err := unix.MmapPtr(-1, 0, wanted.Pointer(), size, unix.PROT_READ|unix.PROT_WRITE, unix.MAP_PRIVATE|unix.MAP_ANON|unix.MAP_NORESERVE)
	if err == nil {
		return Region{layout.Addr(p), size}, nil
	}
	if limit, limited := addrspace.Limit(); limited {
		err = fmt.Errorf("%w: the process may have %d KB of addresses, so raise ulimit -v or lower -Xmx", err, limit>>10)
	}
	return Region{}, fmt.Errorf("could not reserve %d KB of memory: %w", size>>10, err)
}

// Unmap gives the addresses back.
func (r Region) Unmap() error { return unix.MunmapPtr(r.Start.Pointer(), r.Size) }

// Advise tells the kernel how the region will be used. Advice that it cannot take changes nothing.
func (r Region) Advise(advice int) { _ = unix.Madvise(r.Start.Bytes(int(r.Size)), advice) }

// Zero clears the memory from start to end, and gives its whole pages back to the system.
func Zero(start, end layout.Addr) {
	page := layout.Addr(os.Getpagesize())
	first, last := layout.AlignUp(start, page), end&^(page-1)
	if first >= last || unix.Madvise(first.Bytes(int(last-first)), unix.MADV_DONTNEED) != nil {
		first, last = end, end
	}
	clear(start.Bytes(int(first - start)))
	clear(last.Bytes(int(end - last)))
}

// ZeroTable is Zero for a table that is not empty.
func ZeroTable[T any](table []T) {
	start := layout.AddrOf(&table[0])
	Zero(start, start+layout.Addr(uintptr(len(table))*unsafe.Sizeof(table[0])))
}
