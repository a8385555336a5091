package rt

import (
	"github.com/moka/moka/classfile/bytecode"
	"github.com/moka/moka/internal/runtime/class"
)

// Tracer watches what the class initialisers of a template depend on.
type Tracer interface {
	// Initializing and Initialized enclose the run of c's initialiser.
	Initializing(t *Thread, c *class.Class)
	Initialized(t *Thread, c *class.Class)
	// Using says that c would be initialised now, if it were not yet.
	Using(c *class.Class)
	// CallingNative says that a native method is about to run.
	CallingNative(m *class.Method)
	// Watches says that an interpreted instruction is about to run, and reports whether it must stay unlinked.
	Watches(t *Thread, m *class.Method, in bytecode.Instruction, target class.Target) bool
}

// Deferred knows the classes that a snapshot holds as uninitialised, although their initialisers have run.
type Deferred interface {
	// Reuse reports whether c's static fields can stay as they are. If not, all but the constants are zero.
	// Objects may move.
	Reuse(t *Thread, c *class.Class) bool
}
