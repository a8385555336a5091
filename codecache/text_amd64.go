package codecache

import "github.com/moka/moka/internal/runtime/layout"

// These have nothing to do: amd64 keeps its instruction caches and its pipelines coherent with stores.

func syncInstructions(layout.Addr, int) {}
func syncCores() error                  { return nil }
func allowReuse() error                 { return nil }
