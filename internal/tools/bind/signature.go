package bind

import (
	"maps"
	"strings"

	"github.com/moka/moka/classfile"
	"github.com/moka/moka/internal/jdk/binding"
)

// A javaType is a primitive type, an array or a class with its type arguments. It has no type variables.
type javaType struct {
	primitive byte // the descriptor's letter, or 0
	element   *javaType
	class     string
	args      []javaType

	isLowerBound bool // it stands for "? super" itself
	// isErased says that it has replaced a type variable, so that package vm knows neither it nor its parts.
	isErased bool
}

func (t javaType) isVoid() bool { return t.primitive == 'V' }

func (t javaType) descriptor() string {
	switch {
	case t.primitive != 0:
		return string(t.primitive)
	case t.element != nil:
		return "[" + t.element.descriptor()
	}
	return "L" + t.class + ";"
}

// argument returns Object if t is a raw type.
func (t javaType) argument(i int) javaType {
	if i < len(t.args) {
		return t.args[i]
	}
	return javaType{class: binding.Object}
}

// A scope says what type variables stand for.
type scope map[string]javaType

// A signatureParser reads descriptors and generic signatures (JVMS 4.7.9.1). Nothing has checked the latter, and
// callers ignore one that is malformed, as the VM does.
type signatureParser struct {
	rest        string
	scope       scope
	isMalformed bool
}

func typeOfDescriptor(descriptor string) javaType {
	switch descriptor[0] {
	case '[':
		return javaType{element: new(typeOfDescriptor(descriptor[1:]))}
	case 'L':
		return javaType{class: classfile.ClassOf(descriptor)}
	}
	return javaType{primitive: descriptor[0]}
}

func (p *signatureParser) accept(prefix string) (found bool) {
	p.rest, found = strings.CutPrefix(p.rest, prefix)
	return found
}

// until reports whether a list goes on, and otherwise skips its end.
func (p *signatureParser) until(end string) bool { return !p.isMalformed && !p.accept(end) }

func (p *signatureParser) name() string {
	end := strings.IndexAny(p.rest, ".;[<>:")
	if end <= 0 {
		p.isMalformed = true
		return ""
	}
	name := p.rest[:end]
	p.rest = p.rest[end:]
	return name
}

// typeParameters declares those that come next. Each stands for its argument, or failing that for its first bound.
func (p *signatureParser) typeParameters(args []javaType) {
	if !p.accept("<") {
		return
	}
	outer := p.scope
	p.scope = scope{}
	maps.Copy(p.scope, outer)
	for i := 0; p.until(">"); i++ {
		name := p.name()
		p.accept(":")
		p.accept(":") // an interface comes first
		bound := p.referenceType()
		for p.accept(":") {
			p.referenceType()
		}
		bound.args = nil // they may mention variables that are yet to come
		if i < len(args) && args[i].class != binding.Object {
			bound = args[i]
		}
		p.scope[name] = bound
	}
}

func (p *signatureParser) anyType() javaType {
	if p.rest != "" && classfile.PrimitiveName(p.rest[0]) != "" {
		t := javaType{primitive: p.rest[0]}
		p.rest = p.rest[1:]
		return t
	}
	return p.referenceType()
}

func (p *signatureParser) referenceType() javaType {
	t := javaType{class: binding.Object}
	switch {
	case p.accept("["):
		element := p.anyType()
		p.isMalformed = p.isMalformed || element.isVoid()
		return javaType{element: &element}
	case p.accept("T"):
		if known, ok := p.scope[p.name()]; ok {
			t = known
		}
		t.isErased = true
	case p.accept("L"):
		t = javaType{class: p.name(), args: p.typeArguments()}
		for p.accept(".") {
			t = javaType{class: t.class + "$" + p.name(), args: p.typeArguments()}
		}
	default:
		p.isMalformed = true
	}
	if !p.accept(";") {
		p.isMalformed = true
	}
	return t
}

func (p *signatureParser) typeArguments() (args []javaType) {
	if !p.accept("<") {
		return nil
	}
	for p.until(">") {
		t := javaType{class: binding.Object}
		if !p.accept("*") {
			isLowerBound := p.accept("-")
			p.accept("+")
			t = p.referenceType()
			t.isLowerBound = isLowerBound
		}
		args = append(args, t)
	}
	return args
}

// classSignature returns a class's type variables, given its arguments, and the arguments of its direct supertypes.
func classSignature(file *classfile.File, args []javaType) (scope, map[string][]javaType) {
	p := signatureParser{rest: file.Attributes.Signature()}
	p.typeParameters(args)
	superArgs := map[string][]javaType{}
	for p.rest != "" && !p.isMalformed {
		super := p.referenceType()
		superArgs[super.class] = super.args
	}
	if p.isMalformed {
		return nil, nil
	}
	return p.scope, superArgs
}

func methodTypes(m *classfile.Member, variables scope) (params []javaType, result javaType) {
	for descriptor := range classfile.Params(m.Descriptor()) {
		params = append(params, typeOfDescriptor(descriptor))
	}
	result = typeOfDescriptor(classfile.Result(m.Descriptor()))

	p := signatureParser{rest: m.Attributes().Signature(), scope: variables}
	p.typeParameters(nil)
	if !p.accept("(") {
		return params, result
	}
	var generic []javaType
	for p.until(")") {
		generic = append(generic, p.anyType())
	}
	genericResult := p.anyType()
	if p.isMalformed || len(generic) != len(params) { // an inner class's constructor leaves some out
		return params, result
	}
	for i := range params {
		params[i] = refine(params[i], generic[i])
	}
	return params, refine(result, genericResult)
}

func fieldType(f *classfile.Member, variables scope) javaType {
	declared := typeOfDescriptor(f.Descriptor())
	p := signatureParser{rest: f.Attributes().Signature(), scope: variables}
	if generic := p.referenceType(); !p.isMalformed {
		return refine(declared, generic)
	}
	return declared
}

// refine returns the type from a signature, unless that says less than the descriptor.
func refine(declared, generic javaType) javaType {
	saysNoMore := generic.class == binding.Object || generic.class == declared.class && generic.args == nil
	if declared.primitive != 0 || generic.primitive != 0 || saysNoMore && generic.element == nil {
		return declared
	}
	return generic
}
