package tiering

import (
	"slices"

	"github.com/moka/moka/internal/jdk/binding"
	"github.com/moka/moka/internal/runtime/class"
)

// This file is the part of the view whose answers become dependencies. A call site's target is one too.

func (v *View) UniqueTarget(receiver *class.Class, m *class.Method) *class.Method {
	if receiver.IsArray() || receiver.IsLeaf() {
		return v.Select(receiver, m)
	}
	if witness := v.assumeHierarchy(receiver, m); witness != nil {
		return v.Select(witness, m)
	}
	return nil
}

func (v *View) UniqueSubtype(c *class.Class) *class.Class {
	switch {
	case c.IsLeaf():
		return c
	case c.IsArray(): // an array can be made of a class that is never linked
		return nil
	}
	return v.assumeHierarchy(c, nil)
}

// assumeHierarchy adds a classDependency and returns its witness, or nil if it does not hold.
func (v *View) assumeHierarchy(receiver *class.Class, call *class.Method) *class.Class {
	for _, d := range v.assumed.classes {
		if d.receiver == receiver && d.call == call {
			return d.witness
		}
	}
	implementedByArrays := receiver.Name == binding.Cloneable || receiver.Name == binding.Serializable
	if implementedByArrays {
		return nil
	}
	v.t.Enter() // no subclass may be unloaded meanwhile
	defer v.t.Leave()
	d := classDependency{receiver: receiver, call: call, witness: v.dependencies.knownWitness(receiver, call)}
	if d.witness == nil && !d.check() {
		return nil
	}
	v.assumed.classes = append(v.assumed.classes, d)
	return v.pin(d.witness)
}

func (v *View) assumeCallSite(d callSiteDependency) {
	if !slices.Contains(v.assumed.callSites, d) {
		v.assumed.callSites = append(v.assumed.callSites, d)
	}
}

func (v *View) HeapHasRoom() bool {
	hasEmptied := v.vm.Heap.Usage().Old < v.vm.Heap.Max/4*3
	hasRoom := v.dependencies.heapHasRoom(hasEmptied)
	if hasRoom {
		v.assumed.heapHasRoom = true
	}
	return hasRoom
}
