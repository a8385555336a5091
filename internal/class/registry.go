package class

import "github.com/moka/moka/internal/layout"

// Registry holds the classes of one VM.
type Registry struct{ mem layout.Memory }

// Loader is a class loader.
type Loader struct{ ID uint32 }

// IsBoot reports whether l is the boot loader.
func (l *Loader) IsBoot() bool { return l.ID == 0 }

// Alloc returns zeroed metadata that lives as long as l.
func (l *Loader) Alloc(size, align int) layout.Offset { panic("no metadata space") }

type initialization struct{}
