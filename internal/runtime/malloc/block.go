package malloc

import "github.com/moka/moka/internal/runtime/layout"

// A block is the address of a header, which the program's bytes follow.
type block layout.Addr

type header struct {
	size     uint32 // with the header; zero for a large block, and for the sentinel that ends a chunk
	previous uint32 // the size of the block below, or zero at the start of a chunk
	dirty    uint32 // about how many bytes of a free block are resident
	state    state
	shard    uint8
}

// The states are values that other memory is unlikely to hold.
type state uint16

const (
	free state = 0xb10c + iota
	small
	cached // freed, but in a quick list and not joined with its neighbours
	large
	sentinel
)

// links follow the header of a free block, and put it in the ring of its bin.
type links struct{ next, previous block }

const (
	headerSize = 16
	minBlock   = headerSize + 16
)

func (b block) header() *header      { return (*header)(layout.Addr(b).Pointer()) }
func (b block) payload() layout.Addr { return layout.Addr(b) + headerSize }
func (b block) links() *links        { return (*links)(b.payload().Pointer()) }

// above and below return the neighbours in memory. The first block of a chunk is its own neighbour below.
func (b block) above() block { return b + block(b.header().size) }
func (b block) below() block { return b - block(b.header().previous) }

// resize sets the size, and the copy of it in the block above.
func (b block) resize(size uint32) {
	b.header().size = size
	b.above().header().previous = size
}
