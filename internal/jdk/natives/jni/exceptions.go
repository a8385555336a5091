package jni

import (
	"fmt"

	"github.com/moka/moka/internal/jdk/binding"
	"github.com/moka/moka/internal/jdk/natives/ccall"
	"github.com/moka/moka/internal/platform/libc"
	"github.com/moka/moka/internal/runtime/class"
	"github.com/moka/moka/internal/runtime/layout"
)

func throw(c call) layout.Value {
	c.ThrowObject(c.object(1))
	return ok
}

// throwNew takes a class and a message, which may be NULL.
func throwNew(c call) layout.Value {
	c.throwWith(c.class(1), c.address(2))
	return ok
}

// throwWith throws a new exception whose message is a C string, or whatever keeps that from being made.
func (c call) throwWith(thrown *class.Class, message layout.Addr) {
	descriptor := "()V"
	if message != 0 {
		descriptor = "(Ljava/lang/String;)V"
	}
	constructor := c.findMethod(thrown, "<init>", descriptor, false)
	if constructor == nil {
		return
	}
	exception := c.Handle(c.AllocateInstance(thrown))
	if c.Failed() {
		return
	}
	args := []layout.Value{layout.RefValue(exception.Ref())}
	if message != 0 {
		args = append(args, layout.RefValue(c.NewName(libc.String(message))))
	}
	c.Call(constructor, args...)
	if !c.Failed() {
		c.ThrowObject(exception.Ref())
	}
}

func exceptionOccurred(c call) layout.Value { return layout.Value(c.NewLocal(c.Block.Exception)) }
func exceptionCheck(c call) layout.Value    { return layout.BoolValue(c.Failed()) }

func exceptionClear(c call) layout.Value {
	c.Catch()
	return 0
}

func exceptionDescribe(c call) layout.Value {
	if !c.Failed() {
		return 0
	}
	exception := c.Handle(c.Catch())
	fmt.Fprintf(c.VM.Diagnostics, "Exception in thread \"%s\" ", c.ThreadName())
	c.CallMethod(binding.ThrowablePrintStackTrace, layout.RefValue(exception.Ref()))
	c.Catch()
	return 0
}

func fatalError(c call) layout.Value {
	c.fatal(c.text(1))
	return 0
}

func (c call) fatal(message string) { c.Fatal(ccall.FatalPrefix + message) }
