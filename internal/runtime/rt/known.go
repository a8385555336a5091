package rt

import (
	"github.com/moka/moka/internal/jdk/binding"
	"github.com/moka/moka/internal/runtime/class"
	"github.com/moka/moka/internal/runtime/gc"
	"github.com/moka/moka/internal/runtime/layout"
)

// Known holds the offsets of the JDK's fields that the runtime uses often.
type Known struct {
	StringValue, StringCoder                     uint32
	Backtrace, Depth, Message, Cause, StackTrace uint32 // of Throwable
	Eetop, Interrupted, Holder, ThreadName, TID  uint32 // of Thread
	Daemon, Priority, StackSize, ThreadStatus    uint32 // of Thread.FieldHolder
}

// FindKnown loads the classes whose fields the runtime uses. It is the first thing that the first thread does.
func (t *Thread) FindKnown() {
	at := t.FieldOffset
	t.VM.Known = Known{
		StringValue:  at(binding.StringValue),
		StringCoder:  at(binding.StringCoder),
		Backtrace:    at(binding.ThrowableBacktrace),
		Depth:        at(binding.ThrowableDepth),
		Message:      at(binding.ThrowableDetailMessage),
		Cause:        at(binding.ThrowableCause),
		StackTrace:   at(binding.ThrowableStackTrace),
		Eetop:        at(binding.ThreadEetop),
		Interrupted:  at(binding.ThreadInterrupted),
		Holder:       at(binding.ThreadHolder),
		ThreadName:   at(binding.ThreadName),
		TID:          at(binding.ThreadTid),
		Daemon:       at(binding.ThreadHolderDaemon),
		Priority:     at(binding.ThreadHolderPriority),
		StackSize:    at(binding.ThreadHolderStackSize),
		ThreadStatus: at(binding.ThreadHolderThreadStatus),
	}
	t.VM.GC.References = gc.ReferenceFields{
		Referent:   at(binding.ReferenceReferent),
		Next:       at(binding.ReferenceNext),
		Discovered: at(binding.ReferenceDiscovered),
		Timestamp:  at(binding.SoftReferenceTimestamp),
		Clock:      layout.Offset(at(binding.SoftReferenceClock)),
	}
}

// BootClass returns a class of the boot loader, loaded but perhaps not initialised. Objects do not move.
func (t *Thread) BootClass(name string) *class.Class {
	c, err := t.VM.Classes.Boot.Load(t, name)
	if err != nil {
		panic(&class.MissingError{What: err.Error()})
	}
	return c
}

// BootField returns a field of a boot class.
func (t *Thread) BootField(symbol binding.Field) *class.Field {
	return t.BootClass(symbol.Members()[0].Class).KnownField(symbol)
}

// BootMethod returns a method of a boot class, which is loaded but perhaps not initialised.
func (t *Thread) BootMethod(symbol binding.Method) *class.Method {
	return t.BootClass(symbol.Members()[0].Class).KnownMethod(symbol)
}

// FieldOffset returns the offset of a field of a boot class.
func (t *Thread) FieldOffset(symbol binding.Field) uint32 { return t.BootField(symbol).Offset }

// Static returns the address of a static field of a boot class.
func (t *Thread) Static(symbol binding.Field) layout.Addr { return t.BootField(symbol).StaticAddr() }

// Field returns the address of a field in an object of one of the JDK's classes. It searches,
// so code that runs often keeps a FieldOffset instead. Storing a reference needs Mem.StoreRef.
func (t *Thread) Field(object layout.Ref, symbol binding.Field) layout.Addr {
	return t.Mem.Field(object, t.FieldOf(object, symbol).Offset)
}

// FieldOf returns the field that Field finds.
func (t *Thread) FieldOf(object layout.Ref, symbol binding.Field) *class.Field {
	c := t.ClassOf(object)
	for !c.Loader.IsBoot() && !c.Trusted { // a program's subclass may reuse the name
		c = c.Super
	}
	return c.KnownField(symbol)
}

// ClassOf returns the class of an object.
func (t *Thread) ClassOf(object layout.Ref) *class.Class {
	return t.VM.Classes.ClassAt(t.Mem.ClassOf(object))
}

// SystemLoader returns the class loader of the application.
func (t *Thread) SystemLoader() layout.Ref { return *t.Static(binding.ClassLoaderScl).Ref() }
