package addrspace

import (
	"errors"
	"fmt"
	"os"
	"unsafe"

	"golang.org/x/sys/unix"

	"github.com/moka/moka/internal/runtime/layout"
)

const writable = unix.PROT_READ | unix.PROT_WRITE

// Region is a range of memory outside the Go heap, which is not resident until it is touched.
type Region struct {
	Start layout.Addr
	Size  uintptr
}

// Between returns the region from start to end.
func Between(start, end layout.Addr) Region { return Region{start, uintptr(end - start)} }

// End returns the address after the region.
func (r Region) End() layout.Addr { return r.Start + layout.Addr(r.Size) }

// Bytes views the region.
func (r Region) Bytes() []byte { return r.Start.Bytes(int(r.Size)) }

func mapAnonymous(wanted layout.Addr, size uintptr, protection, flags int) (Region, error) {
	p, err := unix.MmapPtr(-1, 0, wanted.Pointer(), size, protection, unix.MAP_PRIVATE|unix.MAP_ANON|flags)
	if err != nil {
		return Region{}, err
	}
	return Region{layout.Addr(p), size}, nil
}

// Reserve returns size bytes of addresses for Areas, at wanted if those are free.
func Reserve(wanted layout.Addr, size uintptr) (Region, error) {
	r, err := mapAnonymous(wanted, size, unix.PROT_READ, unix.MAP_NORESERVE)
	if err == nil {
		return r, nil
	}
	if limit, limited := Limit(); limited {
		err = fmt.Errorf("%w: the process may have %d KB of addresses, so raise ulimit -v or lower -Xmx", err, limit>>10)
	}
	return Region{}, fmt.Errorf("could not reserve %d KB of memory: %w", size>>10, err)
}

// Map returns size zeroed bytes that are all committed.
func Map(size uintptr, headroom Headroom) (Region, error) {
	if headroom == ForVM {
		return mapAnonymous(0, size, writable, 0)
	}
	if err := Check(size); err != nil {
		return Region{}, err
	}
	all, err := mapAnonymous(0, size+uintptr(headroom), writable, 0)
	if err != nil {
		return Region{}, err
	}
	// The kernel hands out addresses downward. Keeping the upper part lets it join successive regions in its map.
	spare := Region{all.Start, uintptr(headroom)}
	if err := spare.Unmap(); err != nil {
		return Region{}, errors.Join(err, all.Unmap())
	}
	return Region{spare.End(), size}, nil
}

// Commit makes reserved pages writable. If that is refused, it reports false and leaves them as Uncommit does.
func (r Region) Commit(headroom Headroom) bool {
	if unix.Mprotect(r.Bytes(), writable) == nil && headroom.IsLeft() {
		return true
	}
	r.Uncommit() // a region that spans several of the kernel's mappings may have been refused halfway
	return false
}

// Uncommit turns pages back into a reservation, which has no advice, and reports whether it could.
// It maps them afresh, since only that ends the kernel's charge for pages that have been touched.
func (r Region) Uncommit() bool {
	_, err := mapAnonymous(r.Start, r.Size, unix.PROT_READ, unix.MAP_FIXED|unix.MAP_NORESERVE)
	return err == nil
}

// Unmap gives the addresses back.
func (r Region) Unmap() error { return unix.MunmapPtr(r.Start.Pointer(), r.Size) }

// Advice says which size of page suits a region.
type Advice int

// The zero Advice leaves that to the system's settings.
const (
	HugePages  Advice = unix.MADV_HUGEPAGE
	SmallPages Advice = unix.MADV_NOHUGEPAGE
)

// Advise tells the kernel how the region will be used. Advice that it cannot take changes nothing.
func (r Region) Advise(advice Advice) { _ = unix.Madvise(r.Bytes(), int(advice)) }

// Forbid makes every access to the region fault.
func (r Region) Forbid() error { return unix.Mprotect(r.Bytes(), unix.PROT_NONE) }

// Evict takes the region's pages out of memory. They then read as zeros, or as their file does.
func (r Region) Evict() error { return unix.Madvise(r.Bytes(), unix.MADV_DONTNEED) }

// Populate has the kernel supply the region's pages as a write would, and changes no byte. It does nothing if they
// are not committed, or before Linux 5.14.
func (r Region) Populate() { _ = unix.Madvise(r.Bytes(), unix.MADV_POPULATE_WRITE) }

// Discard gives the system the whole pages from start to end, and returns them. They then read as zeros.
func Discard(start, end layout.Addr) Region {
	page := layout.Addr(os.Getpagesize())
	first, last := layout.AlignUp(start, page), end&^(page-1)
	if first >= last || Between(first, last).Evict() != nil {
		return Region{Start: end}
	}
	return Between(first, last)
}

// Zero clears the committed memory from start to end, and gives its whole pages back to the system.
func Zero(start, end layout.Addr) {
	pages := Discard(start, end)
	clear(start.Bytes(int(pages.Start - start)))
	clear(pages.End().Bytes(int(end - pages.End())))
}

// ZeroTable is Zero for a table that is not empty.
func ZeroTable[T any](table []T) {
	start := layout.AddrOf(&table[0])
	Zero(start, start+layout.Addr(uintptr(len(table))*unsafe.Sizeof(table[0])))
}
