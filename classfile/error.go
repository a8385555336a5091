package classfile

import "fmt"

// The Java classes that an [Error] may name.
const (
	ClassFormatError             = "java/lang/ClassFormatError"
	UnsupportedClassVersionError = "java/lang/UnsupportedClassVersionError"
	NoClassDefFoundError         = "java/lang/NoClassDefFoundError"
)

// An Error says why a class file was refused, as a Java program is told it.
type Error struct {
	Class   string // the internal name of the LinkageError to throw
	Message string
}

func (e *Error) Error() string { return e.Message }

func formatError(format string, args ...any) error {
	return &Error{Class: ClassFormatError, Message: fmt.Sprintf(format, args...)}
}

func truncated() error { return formatError("Truncated class file") }
