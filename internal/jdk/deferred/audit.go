package deferred

import (
	"encoding/binary"
	"hash"
	"hash/fnv"

	"github.com/moka/moka/internal/jdk/binding"
	"github.com/moka/moka/internal/runtime/class"
	"github.com/moka/moka/internal/runtime/layout"
	"github.com/moka/moka/internal/runtime/rt"
)

// Initialisers are not all that the warm-up leaves behind: it also fills caches and advances counters, which a cold
// start has not touched when main begins. The audit finds them all. It takes a fingerprint of what each static field
// reaches when its class has been initialised, and another at the end, and wants a rule for each field that differs.

func (trace *Trace) takeFingerprints(t *rt.Thread, c *class.Class) {
	for i := range c.Fields {
		if f := &c.Fields[i]; f.IsStatic() && !trace.rules.IsNeutral(f) && !trace.rules.IsSetting(f) {
			trace.fingerprints[f] = trace.fingerprint(t, f)
		}
	}
}

func (trace *Trace) audit(t *rt.Thread) {
	for f, before := range trace.fingerprints {
		if trace.fingerprint(t, f) != before {
			trace.fault("the warm-up changes %v", f)
		}
	}
}

// fingerprint returns a hash of the shape and the contents of what a static field reaches.
func (trace *Trace) fingerprint(t *rt.Thread, f *class.Field) uint64 {
	h := hasher{t: t, rules: trace.rules, sum: fnv.New64a(), numbers: map[layout.Ref]int{}}
	h.value(f.StaticAddr(), f.Kind)
	for i := 0; i < len(h.objects); i++ {
		h.contents(h.objects[i])
	}
	return h.sum.Sum64()
}

// A hasher numbers the objects as it meets them, since the collector changes their addresses.
type hasher struct {
	t       *rt.Thread
	rules   Rules
	sum     hash.Hash64
	objects []layout.Ref
	numbers map[layout.Ref]int
}

func (h *hasher) word(v uint64) { h.sum.Write(binary.LittleEndian.AppendUint64(nil, v)) }

func (h *hasher) value(at layout.Addr, k layout.Kind) {
	value := at.Load(k)
	if k != layout.Reference || value == 0 {
		h.word(uint64(value))
		return
	}
	object := value.Ref()
	if h.numbers[object] == 0 {
		h.objects = append(h.objects, object)
		h.numbers[object] = len(h.objects)
	}
	h.word(uint64(h.numbers[object]))
}

func (h *hasher) contents(object layout.Ref) {
	mem, c := h.t.Mem, h.t.ClassOf(object)
	h.word(uint64(c.Offset))
	switch {
	case isOpaque(c):
	case c.IsArray():
		for i := range mem.Length(object) {
			h.value(mem.Element(object, c.Element.Kind, i), c.Element.Kind)
		}
	default:
		for f := range c.InstanceFields {
			isCollectors := f.Class.Package() == binding.RefPackage // it changes them when it happens to run
			if !f.IsStable() && !h.rules.IsMemo(f) && !isCollectors {
				h.value(mem.Field(object, f.Offset), f.Kind)
			}
		}
	}
}

// isOpaque reports whether c's instances are part of the VM's own bookkeeping, which reaches most of the heap.
func isOpaque(c *class.Class) bool {
	for ; c != nil; c = c.Super {
		switch c.Name {
		case binding.Class, binding.ClassLoader, binding.Module, binding.Thread, binding.String:
			return true
		}
		if c.Package() == binding.InvokePackage {
			return true
		}
	}
	return false
}
