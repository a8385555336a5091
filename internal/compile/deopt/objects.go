package deopt

import (
	"slices"

	"github.com/moka/moka/internal/compile/jit"
	"github.com/moka/moka/internal/jdk/binding"
	"github.com/moka/moka/internal/runtime/class"
	"github.com/moka/moka/internal/runtime/layout"
)

// restoreObjects makes the objects that the compiler removed. They may refer to each other.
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
		object := s.read(lock.Object).Ref()
		if later := slices.Index(taken, layout.LockEntry{Object: object}); later >= 0 {
			// The acquisition that was to release the monitor is no longer the first.
			s.t.PushLock(taken[later])
			taken[later].Nested = 1
		} else {
			s.t.TryLock(object) // no other thread can hold it, or the lock would not have been elided
		}
	}
}
