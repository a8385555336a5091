package execmem

import "github.com/moka/moka/internal/runtime/layout"

// These have nothing to do: amd64 keeps its instruction caches and its pipelines coherent with stores.

func syncInstructions(layout.Addr, int) {}
func syncCores() error                  { return nil }

// AllowReuse returns an error if Rewritten cannot work.
func AllowReuse() error { return nil }
