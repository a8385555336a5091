package codecache

import (
	"os"

	"github.com/moka/moka/internal/layout"
)

// syncInstructions makes every core fetch the n bytes at start afresh.
func syncInstructions(start layout.Addr, n int)

// retire prepares the bytes between two offsets for other code. qemu 7.2 ignores cache maintenance
// and drops its translations only when their pages are mapped again.
func (t text) retire(from, to int) error {
	if t.anonymous { // mapping them again would empty them
		return nil
	}
	page := os.Getpagesize()
	from &^= page - 1
	return t.mapPages(from, layout.AlignUp(to, page)-from)
}
