package codecache

import "github.com/moka/moka/internal/layout"

// syncInstructions has nothing to do: amd64 keeps its instruction caches coherent.
func syncInstructions(layout.Addr, int) {}

// retire has nothing to do either.
func (text) retire(from, to int) error { return nil }
