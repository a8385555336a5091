package class

import (
	"github.com/moka/moka/classfile"
	"github.com/moka/moka/internal/jdk/binding"
)

// Hints are the JDK's internal annotations on a method.
type Hints uint16

// The hints.
const (
	Hidden Hints = 1 << iota // left out of stack traces
	CallerSensitive
	ForceInline
	DontInline
	IntrinsicCandidate
	LambdaForm    // compiled from a lambda form
	Scoped        // accesses a memory session
	ChangesThread // Thread.currentThread may change while it runs
	ReservedStack // may use the stack's reserve, so that an overflow does not leave its work half done
	stable
)

// Has reports whether any hint of mask is set.
func (h Hints) Has(mask Hints) bool { return h&mask != 0 }

// Hints returns the annotations of m that the VM honours.
func (m *Method) Hints() Hints { return m.decoded().hints }

func hintsOf(attributes classfile.Attributes) (h Hints) {
	for name := range attributes.AnnotationTypes() {
		switch name {
		case "L" + binding.HiddenAnnotation + ";":
			h |= Hidden
		case "L" + binding.CallerSensitiveAnnotation + ";":
			h |= CallerSensitive
		case "L" + binding.ForceInlineAnnotation + ";":
			h |= ForceInline
		case "L" + binding.DontInlineAnnotation + ";":
			h |= DontInline
		case "L" + binding.IntrinsicCandidateAnnotation + ";":
			h |= IntrinsicCandidate
		case "L" + binding.CompiledAnnotation + ";":
			h |= LambdaForm | Hidden
		case "L" + binding.ScopedAnnotation + ";":
			h |= Scoped
		case "L" + binding.ChangesCurrentThreadAnnotation + ";":
			h |= ChangesThread
		case "L" + binding.ReservedStackAccessAnnotation + ";":
			h |= ReservedStack
		case "L" + binding.StableAnnotation + ";":
			h |= stable
		}
	}
	return h
}
