package class

import (
	"errors"
	"fmt"

	"github.com/moka/moka/classfile"
	"github.com/moka/moka/internal/jdk/binding"
)

// The Java classes that an Error names most often.
const (
	NoClassDefFoundError = classfile.NoClassDefFoundError
)

// ErrUnresolved answers a question asked with a nil Context that cannot be answered without running Java code.
var ErrUnresolved = errors.New("not resolved yet")

// An Error describes a Java exception to throw.
type Error struct {
	Class   string // the internal name of a class of the boot loader
	Message string // in modified UTF-8
	Cause   error  // nil, an *Error, or what a Context has returned
}

func (e *Error) Error() string { return classfile.BinaryName(e.Class) + ": " + e.Message }

// Thrown is an exception that Java code threw. Its Error is worded as Throwable.toString is.
type Thrown interface {
	error
	Class() *Class
	Message() string
	Cause() Thrown // or nil
}

// Errorf returns an *Error with no cause.
func Errorf(class, format string, args ...any) error {
	return &Error{Class: class, Message: fmt.Sprintf(format, args...)}
}

// fromFile converts the errors of the format checks and of the verifier.
func fromFile(err error) error {
	if e, ok := err.(*classfile.Error); ok {
		return &Error{Class: e.Class, Message: e.Message}
	}
	return err
}

// threw reports whether err is an exception from Java code that is an instance of the named class.
func threw(err error, name string) bool {
	if t, ok := err.(Thrown); ok {
		for c := t.Class(); c != nil; c = c.Super {
			if c.Name == name {
				return true
			}
		}
	}
	return false
}

// orMissing turns the outcome of a load that gave no class into what resolution throws.
func orMissing(err error, name string) error {
	if err == nil || threw(err, binding.ClassNotFoundException) {
		return &Error{NoClassDefFoundError, name, err}
	}
	return err
}

// Whereabouts says which module and loader c is in, for messages.
func (c *Class) Whereabouts() string { return c.String() + " is in " + c.place() }

// JointWhereabouts is Whereabouts for two classes.
func JointWhereabouts(a, b *Class) string {
	if a.Module != b.Module {
		return a.Whereabouts() + "; " + b.Whereabouts()
	}
	return a.String() + " and " + b.String() + " are in " + a.place()
}

func (c *Class) place() string {
	module := "unnamed module"
	if m := c.Module; m.Name != "" {
		module = "module " + m.Name
		if m.ShowsVersion() {
			module += "@" + m.Version
		}
	}
	return module + " of loader " + c.Loader.Name
}

// noun says what kind of type c is, for messages.
func (c *Class) noun() string {
	switch {
	case c.IsInterface():
		return "interface"
	case c.IsAbstract():
		return "abstract class"
	}
	return "class"
}

// Signature returns m as error messages spell it: void p.C.run(int, java.lang.String).
func (m *Method) Signature() string { return m.Class.signature(m.Name, m.Descriptor) }

func (c *Class) signature(name, descriptor string) string {
	return bareSignature(c.String()+"."+name, descriptor)
}

// bareSignature is a method's signature without its class.
func bareSignature(name, descriptor string) string {
	result := classfile.SourceType(classfile.Result(descriptor))
	return fmt.Sprintf("%s %s(%s)", result, name, classfile.SourceParams(descriptor))
}
