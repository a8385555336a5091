package classfile

import "iter"

// AnnotationTypes yields the descriptor of each annotation that is visible at run time,
// such as Ljdk/internal/vm/annotation/Stable;. It allocates nothing.
func (a Attributes) AnnotationTypes() iter.Seq[string] {
	return func(yield func(string) bool) {
		r := a.open("RuntimeVisibleAnnotations")
		for range r.count(4) {
			if !yield(a.pool.UTF8(r.u16())) || !r.skipElements(true, 0) {
				return
			}
		}
	}
}

// Annotation reports whether an annotation of that descriptor is visible at run time. If its only element is a
// string called value, it returns that too.
func (a Attributes) Annotation(descriptor string) (value string, ok bool) {
	r := a.open("RuntimeVisibleAnnotations")
	for range r.count(4) {
		if a.pool.UTF8(r.u16()) == descriptor {
			if r.u16() == 1 && a.pool.UTF8(r.u16()) == "value" && r.u8() == 's' {
				value = a.pool.UTF8(r.u16())
			}
			return value, true
		}
		if !r.skipElements(true, 0) {
			break
		}
	}
	return "", false
}

// maxAnnotationDepth bounds recursion: annotations are exempt from the format checks.
const maxAnnotationDepth = 64

// skipElements steps over a counted list of element values, each after its name if named is set.
// It reports whether the list was well formed.
func (r *reader) skipElements(named bool, depth int) bool {
	if depth > maxAnnotationDepth {
		return false
	}
	for range r.count(3) {
		if named {
			r.bytes(2)
		}
		switch tag := r.u8(); tag {
		case 'e':
			r.bytes(4)
		case '@', '[':
			if tag == '@' {
				r.bytes(2)
			}
			if !r.skipElements(tag == '@', depth+1) {
				return false
			}
		default:
			r.bytes(2)
		}
	}
	return !r.short
}
