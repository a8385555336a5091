package rt

import (
	"fmt"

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
	const throwable, thread, holder = "java/lang/Throwable", "java/lang/Thread", "java/lang/Thread$FieldHolder"
	at := t.FieldOffset
	t.VM.Known = Known{
		StringValue: at("java/lang/String", "value"), StringCoder: at("java/lang/String", "coder"),
		Backtrace: at(throwable, "backtrace"), Depth: at(throwable, "depth"), Message: at(throwable, "detailMessage"),
		Cause: at(throwable, "cause"), StackTrace: at(throwable, "stackTrace"),
		Eetop: at(thread, "eetop"), Interrupted: at(thread, "interrupted"), Holder: at(thread, "holder"),
		ThreadName: at(thread, "name"), TID: at(thread, "tid"),
		Daemon: at(holder, "daemon"), Priority: at(holder, "priority"), StackSize: at(holder, "stackSize"),
		ThreadStatus: at(holder, "threadStatus"),
	}
	const reference, soft = "java/lang/ref/Reference", "java/lang/ref/SoftReference"
	t.VM.GC.References = gc.ReferenceFields{
		Referent: at(reference, "referent"), Next: at(reference, "next"), Discovered: at(reference, "discovered"),
		Timestamp: at(soft, "timestamp"), Clock: layout.Offset(at(soft, "clock")),
	}
}

// MissingError is the panic for a class or a member that every JDK 25 has, and this one lacks.
type MissingError struct{ What string }

func (e *MissingError) Error() string { return "the JDK is not as moka expects: " + e.What }

// BootClass returns a class of the boot loader, loaded but perhaps not initialised. Objects do not move.
func (t *Thread) BootClass(name string) *class.Class {
	c, err := t.VM.Classes.Boot.Load(t, name)
	if err != nil {
		panic(&MissingError{err.Error()})
	}
	return c
}

// FieldOffset returns the offset of a field of a boot class.
func (t *Thread) FieldOffset(className, name string) uint32 {
	return MustField(t.BootClass(className), name).Offset
}

// MustField returns a field that one of the JDK's classes declares or inherits.
func MustField(c *class.Class, name string) *class.Field {
	f := c.Field(name)
	if f == nil {
		panic(&MissingError{fmt.Sprintf("%v has no field %s", c, name)})
	}
	return f
}

// MustMethod returns a method that one of the JDK's classes declares, or inherits from a superclass.
func MustMethod(c *class.Class, name, descriptor string) *class.Method {
	for holder := c; holder != nil; holder = holder.Super {
		if m := holder.Method(name, descriptor); m != nil {
			return m
		}
	}
	panic(&MissingError{fmt.Sprintf("%v has no method %s%s", c, name, descriptor)})
}

// Field returns the address of the field of that name in an object of one of the JDK's classes. It searches,
// so code that runs often keeps a FieldOffset instead. Storing a reference needs Mem.StoreRef.
func (t *Thread) Field(object layout.Ref, name string) layout.Addr {
	return t.Mem.Field(object, t.FieldOf(object, name).Offset)
}

// FieldOf returns the field that Field finds.
func (t *Thread) FieldOf(object layout.Ref, name string) *class.Field {
	c := t.ClassOf(object)
	for !c.Loader.IsBoot() && !c.Trusted { // a program's subclass may reuse the name
		c = c.Super
	}
	return MustField(c, name)
}

// Static returns the address of a static field of a boot class.
func (t *Thread) Static(className, name string) layout.Addr {
	return MustField(t.BootClass(className), name).StaticAddr()
}

// ClassOf returns the class of an object.
func (t *Thread) ClassOf(object layout.Ref) *class.Class {
	return t.VM.Classes.ClassAt(t.Mem.ClassOf(object))
}

// SystemLoader returns the class loader of the application.
func (t *Thread) SystemLoader() layout.Ref { return *t.Static("java/lang/ClassLoader", "scl").Ref() }
