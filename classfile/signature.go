package classfile

import "strings"

// This file parses generic signatures (JVMS 4.7.9.1). Loading a class does not check them, so each function reports
// whether its text is well formed. An empty text, as of a member with no Signature attribute, is not.

// A TypeSignature is a primitive type or void, an array, a type variable, or a class with its type arguments.
type TypeSignature struct {
	Primitive byte // the descriptor's letter
	Element   *TypeSignature
	Variable  string
	Class     string          // the internal name
	Args      []TypeSignature // of the class itself, and not of those around it

	// Wildcard is '+' for "? extends" the type, '-' for "? super" it, and '*' for a lone "?", which has no type.
	Wildcard byte
}

// A TypeParameter is a type variable with its first bound.
type TypeParameter struct {
	Name  string
	Bound TypeSignature
}

// A ClassSignature is that of a class or an interface.
type ClassSignature struct {
	TypeParams []TypeParameter
	Supertypes []TypeSignature
}

// A MethodSignature leaves out the exceptions. It may have fewer parameters than the method's descriptor.
type MethodSignature struct {
	TypeParams []TypeParameter
	Params     []TypeSignature
	Result     TypeSignature
}

// Erasure returns the descriptor of t, or "" if that depends on a type variable or a lone wildcard.
func (t TypeSignature) Erasure() string {
	switch {
	case t.Primitive != 0:
		return string(t.Primitive)
	case t.Class != "":
		return "L" + t.Class + ";"
	case t.Element != nil:
		if element := t.Element.Erasure(); element != "" {
			return "[" + element
		}
	}
	return ""
}

// ParseFieldSignature parses the signature of a field or a record's component.
func ParseFieldSignature(text string) (_ TypeSignature, ok bool) {
	p := signatureParser{rest: text}
	return parsed(&p, p.referenceType())
}

// ParseClassSignature parses the signature of a class.
func ParseClassSignature(text string) (s ClassSignature, ok bool) {
	p := signatureParser{rest: text}
	s.TypeParams = p.typeParameters()
	s.Supertypes = append(s.Supertypes, p.referenceType())
	for p.rest != "" && !p.isMalformed {
		s.Supertypes = append(s.Supertypes, p.referenceType())
	}
	return parsed(&p, s)
}

// ParseMethodSignature parses the signature of a method.
func ParseMethodSignature(text string) (s MethodSignature, ok bool) {
	p := signatureParser{rest: text}
	s.TypeParams = p.typeParameters()
	p.expect("(")
	for p.until(")") {
		s.Params = append(s.Params, p.valueType())
	}
	if p.accept("V") {
		s.Result.Primitive = 'V'
	} else {
		s.Result = p.valueType()
	}
	for p.accept("^") {
		p.referenceType()
	}
	return parsed(&p, s)
}

type signatureParser struct {
	rest        string
	isMalformed bool
}

// parsed returns the zero T unless the whole text has been well formed.
func parsed[T any](p *signatureParser, whole T) (T, bool) {
	if p.isMalformed || p.rest != "" {
		return *new(T), false
	}
	return whole, true
}

func (p *signatureParser) accept(prefix string) (found bool) {
	p.rest, found = strings.CutPrefix(p.rest, prefix)
	return found
}

func (p *signatureParser) expect(prefix string) {
	if !p.accept(prefix) {
		p.isMalformed = true
	}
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

func (p *signatureParser) typeParameters() (params []TypeParameter) {
	if !p.accept("<") {
		return nil
	}
	for p.until(">") {
		name := p.name()
		p.expect(":")
		p.accept(":") // an interface comes first
		params = append(params, TypeParameter{name, p.referenceType()})
		for p.accept(":") {
			p.referenceType()
		}
	}
	return params
}

func (p *signatureParser) valueType() TypeSignature {
	if p.rest == "" || p.rest[0] == 'V' || PrimitiveName(p.rest[0]) == "" {
		return p.referenceType()
	}
	t := TypeSignature{Primitive: p.rest[0]}
	p.rest = p.rest[1:]
	return t
}

func (p *signatureParser) referenceType() (t TypeSignature) {
	switch {
	case p.accept("["):
		return TypeSignature{Element: new(p.valueType())}
	case p.accept("T"):
		t.Variable = p.name()
	case p.accept("L"):
		t = TypeSignature{Class: p.name(), Args: p.typeArguments()}
		for p.accept(".") {
			t = TypeSignature{Class: t.Class + "$" + p.name(), Args: p.typeArguments()}
		}
	default:
		p.isMalformed = true
	}
	p.expect(";")
	return t
}

func (p *signatureParser) typeArguments() (args []TypeSignature) {
	if !p.accept("<") {
		return nil
	}
	for p.until(">") {
		var wildcard byte
		if p.rest != "" && strings.IndexByte("*+-", p.rest[0]) >= 0 {
			wildcard, p.rest = p.rest[0], p.rest[1:]
		}
		var t TypeSignature
		if wildcard != '*' {
			t = p.referenceType()
		}
		t.Wildcard = wildcard
		args = append(args, t)
	}
	return args
}
