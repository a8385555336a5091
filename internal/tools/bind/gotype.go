package bind

import (
	"slices"
	"strings"

	"github.com/moka/moka/classfile"
	"github.com/moka/moka/internal/jdk/binding"
)

// opaque is the Go type of an object that is neither bound nor converted.
const opaque = "*vm.Object"

// maxTypeDepth bounds types within types, which substitution can make exponentially large.
const maxTypeDepth = 8

// A position is where a type stands, which decides what package vm can convert it to.
type position struct {
	toJava   bool
	isErased bool // package vm does not know the Java type, so the Go type alone must say it
	depth    int
}

var (
	towardGo   = position{}
	towardJava = position{toJava: true}
)

func (at position) inner() position {
	at.depth++
	return at
}

// A typeMapper gives Java types their Go types.
type typeMapper struct {
	path   *classPath
	chosen choice
}

func primitiveType(letter byte) string {
	return map[byte]string{
		'Z': "bool", 'B': "int8", 'S': "int16", 'C': "vm.Char", 'I': "int32", 'J': "int64", 'F': "float32", 'D': "float64",
	}[letter]
}

// unboxed returns the descriptor of the primitive type that a class boxes, or 0.
func unboxed(class string) byte {
	for _, letter := range []byte("ZBCSIJFD") {
		if box, _ := binding.Box(letter); box == class {
			return letter
		}
	}
	return 0
}

// nullable returns a type that can stand for null. Toward Java, a nil slice or map is an empty one.
func nullable(goType string, t javaType, at position) string {
	hasNil := goType == "any" || strings.HasPrefix(goType, "*") || strings.HasPrefix(goType, "io.") ||
		strings.HasPrefix(goType, "func(")
	isContainer := strings.HasPrefix(goType, "[]") || strings.HasPrefix(goType, "map[")
	if t.primitive != 0 || hasNil || isContainer && !at.toJava {
		return goType
	}
	return "*" + goType
}

func (tm typeMapper) goType(t javaType, at position) string {
	at.isErased = at.toJava && (at.isErased || t.isErased)
	switch {
	case t.primitive != 0:
		return primitiveType(t.primitive)
	case at.depth > maxTypeDepth:
		return opaque
	case t.element != nil:
		return tm.arrayType(*t.element, at)
	case t.class == binding.Object:
		return "any"
	case t.class == binding.String:
		return "string"
	}
	if letter := unboxed(t.class); letter != 0 {
		if at.depth > 0 || t.isErased { // there Java has no choice but a box, so it does not hint at null
			return primitiveType(letter)
		}
		return "*" + primitiveType(letter)
	}
	file, bound := tm.path.find(t.class), tm.chosen[t.class]
	switch {
	case file == nil, isEnum(file) && at.isErased:
		return opaque
	case isEnum(file) && bound == nil:
		return "string"
	case isEnum(file):
		return bound.goName
	case bound != nil:
		return "*" + bound.goName
	}
	if converted := tm.libraryType(t, at); converted != "" {
		return converted
	}
	if at.toJava && !at.isErased && at.depth == 0 && tm.isMeantAsFunction(file) {
		if method := tm.functionalMethod(file, t.args); method != nil {
			return tm.functionType(method)
		}
	}
	return opaque
}

func (tm typeMapper) arrayType(element javaType, at position) string {
	switch {
	case element.primitive == 'B':
		return "[]byte"
	case element.primitive == 'C':
		return "[]uint16"
	case element.primitive == 0 && at.isErased:
		return opaque
	}
	element.isErased = element.isErased || element.args != nil // an array knows only its elements' class
	return "[]" + tm.goType(element, at.inner())
}

// libraryType returns "" unless t is one of the JDK's types that package vm converts there.
func (tm typeMapper) libraryType(t javaType, at position) string {
	is := func(names ...string) bool { return slices.Contains(names, t.class) }
	switch {
	case is(binding.Instant):
		return "time.Time"
	case is(binding.Duration):
		return "time.Duration"
	case is(binding.BigInteger):
		return "*big.Int"
	case is(binding.Number, binding.Comparable, binding.Serializable):
		return "any"
	case is(binding.CharSequence) && at.toJava:
		return "string"
	case at.isErased:
		return ""
	case is(binding.OffsetDateTime, binding.ZonedDateTime, binding.Date):
		return "time.Time"
	case is(binding.InputStream, binding.Reader) && at.toJava:
		return "io.Reader"
	case is(binding.OutputStream) && at.toJava:
		return "io.Writer"
	case is(binding.InputStream):
		return "io.ReadCloser"
	case is(binding.OutputStream):
		return "io.WriteCloser"
	case is(binding.Collection, binding.List, binding.Set, binding.ArrayList, binding.LinkedHashSet),
		is(binding.Iterable) && at.toJava:
		return "[]" + tm.elementType(t.argument(0), at)
	case is(binding.Map, binding.LinkedHashMap):
		key := tm.elementType(t.argument(0), at)
		if !strings.ContainsAny(key, "*[") && !strings.HasPrefix(key, "io.") { // Go compares it as Java does
			return "map[" + key + "]" + tm.elementType(t.argument(1), at)
		}
	}
	return ""
}

func (tm typeMapper) elementType(t javaType, at position) string {
	if t.isLowerBound && !at.toJava {
		return "any"
	}
	return tm.goType(t, at.inner())
}

// isMeantAsFunction keeps the likes of Closeable as objects. The JDK marks its functional interfaces; libraries often
// do not.
func (tm typeMapper) isMeantAsFunction(file *classfile.File) bool {
	_, isMarked := file.Attributes.Annotation(classfile.DescriptorOf(binding.FunctionalInterface))
	return isInterface(file) && (isMarked || !tm.path.isInJDK(file.Name()))
}

// functionalMethod returns nil if a Go function cannot stand for the class.
func (tm typeMapper) functionalMethod(file *classfile.File, args []javaType) *member {
	supers, err := supertypesOf(tm.path, file, args)
	if err != nil {
		return nil
	}
	return functionalMethod(supers)
}

func (tm typeMapper) functionType(method *member) string {
	params := []string{"context.Context"}
	for _, t := range method.params {
		params = append(params, tm.goType(t, towardGo))
	}
	results := "error"
	if !method.result.isVoid() {
		results = "(" + tm.goType(method.result, towardJava.inner()) + ", error)"
	}
	return "func(" + strings.Join(params, ", ") + ") " + results
}
