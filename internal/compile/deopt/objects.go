package deopt

import (
	"slices"

	"github.com/moka/moka/internal/compile/jit"
	"github.com/moka/moka/internal/jdk/binding"
	"github.com/moka/moka/internal/runtime/class"
	"github.com/moka/moka/internal/runtime/layout"
)

// restoreObjects makes the virtual objects. They may refer to each other, so all exist before a field is set.
func (s *state) restoreObjects(objects []jit.Object, alloc Allocator) {
	s.objects = make([]layout.Ref, len(objects))
	for i := range objects {
		switch o := &objects[i]; {
		case o.Box:
			s.objects[i] = s.box(o, alloc)
		case o.Class.IsArray():
			s.objects[i] = alloc.NewArray(o.Class, o.Length)
		default:
			s.objects[i] = alloc.NewObject(o.Class)
		}
	}
	for i := range objects {
		if !objects[i].Box {
			s.storeFields(s.objects[i], objects[i].Fields)
		}
	}
}

func (s *state) storeFields(object layout.Ref, fields []jit.ObjectField) {
	for _, f := range fields {
		s.t.Mem.Store(s.t.Mem.Field(object, f.Offset), f.Kind, s.read(f.Value))
	}
}

// box returns what valueOf would have.
func (s *state) box(o *jit.Object, alloc Allocator) layout.Ref {
	fresh := alloc.NewObject(o.Class)
	s.storeFields(fresh, o.Fields)
	mem, field := s.t.Mem, o.Class.KnownField(binding.BoxValue)
	value := mem.Field(fresh, field.Offset).Load(field.Kind)
	index := int64(value.Int()) + 128
	switch field.Kind {
	case layout.Boolean:
		return static(o.Class, [...]binding.Field{binding.BooleanFalse, binding.BooleanTrue}[value])
	case layout.Char:
		index -= 128
	case layout.Long:
		index = value.Long() + 128
	}
	holder := o.Class.Loader.Find(binding.CacheOf(o.Class.Name))
	if holder == nil || !holder.IsInitialized() {
		return fresh
	}
	if cache := mem.Refs(static(holder, binding.BoxCache)); index >= 0 && index < int64(len(cache)) {
		return cache[index]
	}
	return fresh
}

func static(c *class.Class, field binding.Field) layout.Ref {
	return *c.KnownField(field).StaticAddr().Ref()
}

// restoreLocks takes the elided locks, and puts each in its place among those that the frame really took.
func (s *state) restoreLocks(locks []jit.Lock) {
	var taken []layout.LockEntry // the newest first
	for _, lock := range locks {
		if !lock.Elided {
			taken = append(taken, s.t.PopLock())
		}
	}
	for _, lock := range locks {
		if !lock.Elided {
			s.t.PushLock(taken[len(taken)-1])
			taken = taken[:len(taken)-1]
			continue
		}
		s.takeElided(s.read(lock.Object).Ref(), taken)
	}
}

// takeElided locks an object ahead of the frame's later acquisitions, which are off the lock stack for now.
func (s *state) takeElided(object layout.Ref, later []layout.LockEntry) {
	i := slices.Index(later, layout.LockEntry{Object: object})
	if i < 0 {
		s.t.TryLock(object) // no other thread can hold it, or the lock would not have been elided
		return
	}
	// The acquisition that was to release the monitor is no longer the first.
	s.t.PushLock(later[i])
	later[i].Nested = 1
}
