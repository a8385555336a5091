package malloc

import (
	"errors"
	"slices"
	"sync"

	"github.com/moka/moka/internal/platform/addrspace"
	"github.com/moka/moka/internal/runtime/layout"
)

// maxSpare is how many bytes of freed mappings are kept. Reusing one spares a fault for each of its pages.
const maxSpare = 64 << 20

// mappings are a pool of chunks and large blocks. No system call is made under the lock.
type mappings struct {
	mu         sync.Mutex
	sizes      map[layout.Addr]uintptr // of all, also the spare ones
	spare      []addrspace.Region      // the oldest first; a few hundred at most
	spareBytes uintptr
	_          [64]byte // pools must not share a cache line
}

// take returns the start of a mapping of size bytes, or zero, and whether it has been used before.
// If mayExceed is set, it may be up to half as large again.
func (m *mappings) take(size uintptr, mayExceed bool) (start layout.Addr, used bool) {
	largest := size
	if mayExceed {
		largest += size / 2
	}
	start = m.takeSpare(size, largest)
	if start != 0 {
		return start, true
	}
	region, err := addrspace.Map(size, addrspace.ForProgram)
	if err != nil {
		return 0, false
	}
	m.record(region)
	return region.Start, false
}

func (m *mappings) takeSpare(least, largest uintptr) layout.Addr {
	m.mu.Lock()
	defer m.mu.Unlock()
	for i, region := range slices.Backward(m.spare) {
		if least <= region.Size && region.Size <= largest {
			m.spare = slices.Delete(m.spare, i, i+1)
			m.spareBytes -= region.Size
			return region.Start
		}
	}
	return 0
}

func (m *mappings) record(region addrspace.Region) {
	m.mu.Lock()
	defer m.mu.Unlock()
	if m.sizes == nil {
		m.sizes = map[layout.Addr]uintptr{}
	}
	m.sizes[region.Start] = region.Size
}

func (m *mappings) sizeOf(start layout.Addr) uintptr {
	m.mu.Lock()
	defer m.mu.Unlock()
	return m.sizes[start]
}

// give takes back the mapping at start.
func (m *mappings) give(start layout.Addr) {
	m.mu.Lock()
	region := addrspace.Region{Start: start, Size: m.sizes[start]}
	if region.Size > maxSpare {
		delete(m.sizes, start)
		m.mu.Unlock()
		m.unmap(region)
		return
	}
	m.spare = append(m.spare, region)
	m.spareBytes += region.Size
	m.mu.Unlock()
	m.trim(maxSpare)
}

// trim unmaps the oldest spare mappings until at most keep bytes are left.
func (m *mappings) trim(keep uintptr) {
	m.mu.Lock()
	n := 0
	for ; m.spareBytes > keep; n++ {
		m.spareBytes -= m.spare[n].Size
		delete(m.sizes, m.spare[n].Start)
	}
	evicted := slices.Clone(m.spare[:n])
	m.spare = slices.Delete(m.spare, 0, n)
	m.mu.Unlock()
	for _, region := range evicted {
		m.unmap(region)
	}
}

// unmap frees a mapping that has been forgotten.
func (m *mappings) unmap(region addrspace.Region) {
	// The kernel refuses to split its map once that has too many entries. The pages can go all the same.
	if region.Unmap() != nil {
		addrspace.Discard(region.Start, region.End())
		m.record(region)
	}
}

func (m *mappings) close() (err error) {
	for start, size := range m.sizes {
		err = errors.Join(err, addrspace.Region{Start: start, Size: size}.Unmap())
	}
	m.sizes, m.spare, m.spareBytes = nil, nil, 0
	return err
}
