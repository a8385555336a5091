package aotcache

import (
	"github.com/moka/moka/internal/compile/jit"
	"github.com/moka/moka/internal/runtime/class"
	"github.com/moka/moka/internal/runtime/flags"
	"github.com/moka/moka/internal/runtime/layout"
)

// This file is the Recorder's side of jit.View, but for what instructions resolve to.

func (r *Recorder) FindClass(from *class.Class, name string) *class.Class {
	c := r.view.FindClass(from, name)
	if c != nil {
		r.fact(uint32(isFoundBy), r.classWord(c), r.classWord(from))
	}
	return c
}

func (r *Recorder) ArrayOf(c *class.Class) *class.Class {
	array := r.view.ArrayOf(c)
	r.fact(uint32(isArrayOf), r.classWord(array), r.classWord(c))
	return array
}

func (r *Recorder) IsInitialized(c *class.Class) bool {
	done := r.view.IsInitialized(c)
	if done {
		r.requireState(c, layout.Initialized)
	}
	return done
}

func (r *Recorder) KnownFields() layout.KnownFields {
	f := r.view.KnownFields()
	r.fact(uint32(hasKnownFields), f.MirrorClass, f.HandleForm, f.FormEntry, f.MemberTarget)
	return f
}

func (r *Recorder) Select(receiver *class.Class, m *class.Method) *class.Method {
	target := r.view.Select(receiver, m)
	if target != nil {
		r.fact(uint32(selects), r.classWord(receiver), r.methodWord(m), r.methodWord(target))
	}
	return target
}

func (r *Recorder) UniqueTarget(receiver *class.Class, m *class.Method) *class.Method {
	target := r.view.UniqueTarget(receiver, m)
	if target != nil {
		r.step(uint32(hasUniqueTarget), r.classWord(receiver), r.methodWord(m), r.methodWord(target))
	}
	return target
}

func (r *Recorder) UniqueSubtype(c *class.Class) *class.Class {
	sub := r.view.UniqueSubtype(c)
	if sub != nil {
		r.step(uint32(hasUniqueSubtype), r.classWord(c), r.classWord(sub))
	}
	return sub
}

func (r *Recorder) HeapHasRoom() bool {
	has := r.view.HeapHasRoom()
	if has {
		r.step(uint32(heapHasRoom))
	}
	return has
}

// The questions about an object ask for its class first, so that a replay never puts one to the wrong kind of object.

func (r *Recorder) ClassOf(object jit.Constant) *class.Class {
	inView, number := r.toView(object)
	c := r.view.ClassOf(inView)
	r.step(uint32(hasClass), number, r.classWord(c))
	return c
}

func (r *Recorder) Mirror(c *class.Class) jit.Constant {
	constant, number := r.toCompiler(r.view.Mirror(c))
	r.step(uint32(hasMirror), r.classWord(c), number)
	return constant
}

func (r *Recorder) Mirrored(object jit.Constant) *class.Class {
	r.ClassOf(object)
	inView, number := r.toView(object)
	c := r.view.Mirrored(inView)
	if c != nil {
		r.step(uint32(mirrors), number, r.classWord(c))
	}
	return c
}

func (r *Recorder) ArrayLength(array jit.Constant) int {
	r.ClassOf(array)
	inView, number := r.toView(array)
	length := r.view.ArrayLength(inView)
	r.step(uint32(hasLength), number, uint32(length))
	return length
}

func (r *Recorder) FieldValue(object jit.Constant, f *class.Field) (layout.Value, bool) {
	inView, number := r.toView(object)
	v, ok := r.view.FieldValue(inView, f)
	if !ok {
		return v, ok
	}
	isReference := f.Kind == layout.Reference
	return r.stepWithValue(v, isReference, hasField.with(int(f.Index)), number, r.classWord(f.Class)), true
}

func (r *Recorder) Element(array jit.Constant, index int) layout.Value {
	c := r.ClassOf(array)
	inView, number := r.toView(array)
	v := r.view.Element(inView, index)
	if v == 0 { // it is not set yet
		return 0
	}
	isReference := c.Element.Kind == layout.Reference
	return r.stepWithValue(v, isReference, uint32(hasElement), number, uint32(index))
}

func (r *Recorder) MemberTarget(memberName jit.Constant) *class.Method {
	return r.callTarget(memberCalls, memberName, r.view.MemberTarget)
}

func (r *Recorder) HandleTarget(handle jit.Constant) *class.Method {
	return r.callTarget(handleCalls, handle, r.view.HandleTarget)
}

func (r *Recorder) callTarget(q question, object jit.Constant, ask func(jit.Constant) *class.Method) *class.Method {
	r.ClassOf(object)
	inView, number := r.toView(object)
	m := ask(inView)
	if m != nil {
		r.step(uint32(q), number, r.methodWord(m))
	}
	return m
}

// Code that throws without a stack trace is not saved: every run's first exceptions must have theirs.
func (r *Recorder) SharedException(className string) jit.Constant {
	constant, _ := r.toCompiler(r.view.SharedException(className))
	if constant != 0 {
		r.unsavable = true
	}
	return constant
}

// A profile only guides the compiler, which checks every speculation on one. But it names classes.
func (r *Recorder) Profile(m *class.Method) jit.Profile { return recordedProfile{r.view.Profile(m), r} }

type recordedProfile struct {
	jit.Profile
	recorder *Recorder
}

func (p recordedProfile) Types(bci int) jit.Types {
	types := p.Profile.Types(bci)
	for _, c := range types.Class {
		if c != nil {
			p.recorder.requireState(c, layout.Linked)
		}
	}
	return types
}

// Profiles lie elsewhere in each run, so code that fills them cannot be saved.
func (r *Recorder) Counters(m *class.Method) layout.Offset {
	r.unsavable = true
	return r.view.Counters(m)
}

func (r *Recorder) CounterOffset(m *class.Method, bci int) layout.Offset {
	return r.view.CounterOffset(m, bci)
}

// The key fixes the answers to the next two, and the third only guides inlining.
func (r *Recorder) ReportMasks() (invocations, backEdges uint32) { return r.view.ReportMasks() }
func (r *Recorder) Directives(m *class.Method) flags.Directives  { return r.view.Directives(m) }
func (r *Recorder) CodeSize(m *class.Method) int                 { return r.view.CodeSize(m) }
