// Package verify checks that a class's bytecode is type safe (JVMS 4.10).
//
// The interpreter and the compilers rely on what it proves, and check none of it again. Classes of
// version 50 and later are checked against their stack maps in one pass (typecheck.go). Older ones,
// and those of version 50 that fail, have their types inferred (infer.go). Both use the same rules for
// instructions (step.go). Subroutines are inlined first, so the code that is proved is the code that runs.
//
// Like HotSpot's, the verifier loads a class only when names alone cannot settle a question. Programs
// depend on that: they run without optional libraries that their classes mention.
package verify

import (
	"errors"

	"github.com/moka/moka/classfile"
	"github.com/moka/moka/classfile/bytecode"
)

// VerifyError is the Java class that most faults are reported with.
const VerifyError = "java/lang/VerifyError"

// A Class is a loaded class or interface, never an array.
type Class interface {
	// Name returns the name in the class file, except for a hidden class, whose name no descriptor can spell.
	Name() string
	// File returns the class file, which has passed the format checks.
	File() *classfile.File
	// Super returns the superclass, or nil.
	Super() Class
	// Resolve loads a class through this class's loader.
	Resolve(name string) (Class, error)
	// SamePackage reports whether both classes are in one run-time package.
	SamePackage(other Class) bool
}

// Verify checks every method of c. It returns a *[classfile.Error], or an error from c.Resolve.
func Verify(c Class) error {
	f, v := c.File(), newVerifier(c)
	var first error
	if f.Major >= classfile.Java6 {
		first = v.methods((*verifier).typeCheck)
		if !isFault(first) || f.Major > classfile.Java6 || v.unreadable {
			return first
		}
	}
	v.err, v.inferring = nil, true
	err := v.methods((*verifier).infer)
	if details, ok := errors.AsType[*classfile.Error](first); ok && isFault(err) {
		return &classfile.Error{Class: VerifyError, Message: details.Message}
	}
	return err
}

func isFault(err error) bool {
	_, ok := errors.AsType[*classfile.Error](err)
	return ok
}

// A verifier holds the state of one class's verification. It keeps the first error; after that,
// its methods load nothing and yield harmless values, so that callers check once an instruction.
type verifier struct {
	class      Class
	file       *classfile.File
	pool       *classfile.Pool
	name       string
	supers     []superclass // the nearest first
	inferring  bool
	unreadable bool // the error is in the encoding of a stack map, for which HotSpot tries no inference
	err        error

	method *classfile.Member
	code   *classfile.Code
	names  []string // the class names that this method's types index
	self   vtype    // the class being verified
	result vtype    // top for void

	in    bytecode.Instruction  // the instruction being checked
	frame *frame                // the state that it changes
	depth int                   // of the stack before it, for messages
	marks map[int]bytecode.Mark // of inlined subroutines

	spare frame // storage for the current frame, reused from method to method
}

func newVerifier(c Class) *verifier {
	f := c.File()
	v := &verifier{class: c, file: f, pool: f.Pool, name: c.Name()}
	for super := c.Super(); super != nil; super = super.Super() {
		v.supers = append(v.supers, superclass{super, super.Name()})
	}
	return v
}

func (v *verifier) methods(check func(*verifier)) error {
	for i := range v.file.Methods {
		v.method = &v.file.Methods[i]
		v.code = v.method.Code()
		if v.code == nil {
			continue
		}
		v.startMethod()
		check(v)
		if v.err != nil {
			return v.err
		}
	}
	return nil
}

// startMethod forgets the last method's types, and enters the current one.
func (v *verifier) startMethod() {
	v.names = append(v.names[:0], wellKnown[:]...)
	v.self = v.named(v.name)
	v.result = v.typeOf(classfile.Result(v.method.Descriptor()))
	v.in = bytecode.Instruction{}
	v.enter()
}

// enter sets up the frame at the start of the method.
func (v *verifier) enter() {
	f := &v.spare
	*f = frame{locals: f.locals[:0], stack: f.stack[:0]}
	v.frame, v.depth = f, 0
	switch {
	case v.method.Access.Has(classfile.Static):
	case v.method.Name() == "<init>" && v.name != wellKnown[object.index()]:
		f.locals = append(f.locals, uninitializedThis)
		f.thisUninit = true
	default:
		f.locals = append(f.locals, v.self)
	}
	for p := range classfile.Params(v.method.Descriptor()) {
		f.locals = appendValue(f.locals, v.typeOf(p))
	}
}

// className returns the name of a Class constant. Only the constant of this_class means a hidden class.
func (v *verifier) className(index uint16) string {
	if index == v.file.This {
		return v.name
	}
	return v.pool.ClassName(index)
}

// member returns the field or method that the current instruction names.
func (v *verifier) member() (holder, name, descriptor string) {
	holderIndex, nameAndType := v.pool.MemberIndexes(v.in.PoolIndex())
	name, descriptor = v.pool.NameAndType(nameAndType)
	return v.className(holderIndex), name, descriptor
}

// catchType returns what a handler finds on its stack.
func (v *verifier) catchType(index uint16) vtype {
	if index == 0 {
		return throwable
	}
	return v.named(v.className(index))
}

// checkCatchTypes checks that every handler catches a Throwable.
func (v *verifier) checkCatchTypes() {
	for _, h := range v.code.Handlers {
		t := v.catchType(h.CatchType)
		if h.CatchType != 0 && v.nameOf(t) == v.nameOf(throwable) {
			v.load(v.nameOf(t)) // a loader could not be asked for it once the stack or the heap has run out
		}
		if !v.assignable(t, throwable) {
			v.in.BCI, v.frame = h.Target, nil
			v.fail(badCatchType.with(h.Target), v.notAssignable(t, "constant pool", throwable))
		}
	}
}
