package bind

import (
	"crypto/sha256"
	"fmt"
	"go/token"
	"slices"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/moka/moka/classfile"
)

func isSeparator(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) }

func mapFirst(word string, change func(rune) rune) string {
	first, size := utf8.DecodeRuneInString(word)
	return string(change(first)) + word[size:]
}

// capitalized joins the words of a Java name, and drops what Go does not allow.
func capitalized(name string) string {
	words := strings.FieldsFunc(classfile.ToUTF8(name), isSeparator)
	for i, word := range words {
		words[i] = mapFirst(word, unicode.ToUpper)
	}
	return strings.Join(words, "")
}

// exported returns an exported Go identifier for any name.
func exported(name string) string {
	name = capitalized(name)
	if !token.IsExported(name) {
		return "X" + name
	}
	return name
}

// fieldName turns MAX_VALUE into MaxValue.
func fieldName(name string) string {
	if text := classfile.ToUTF8(name); text == strings.ToUpper(text) {
		name = classfile.FromUTF8(strings.ToLower(text))
	}
	return exported(name)
}

// simpleName turns java/util/Map$Entry into MapEntry.
func simpleName(class string) string { return exported(class[strings.LastIndexByte(class, '/')+1:]) }

// typeWord names a type within the name of an overload.
func typeWord(t javaType, className func(string) string) string {
	switch {
	case t.primitive != 0:
		return capitalized(classfile.PrimitiveName(t.primitive))
	case t.element != nil:
		return typeWord(*t.element, className) + "Array"
	}
	return className(t.class)
}

// A claim asks for a Go name. It gets the first of its wishes that is free, and that no other claim has at that rank.
type claim struct {
	wishes   []string // an empty one passes a rank
	identity string   // of the Java member, for the name of last resort
	granted  string
}

// A namespace holds the names that are taken in a Go scope.
type namespace map[string]bool

// methodNamespace starts with the names that go vet expects other signatures for.
func methodNamespace(taken ...string) namespace {
	names := namespace{}
	for _, name := range append(taken, "GobDecode", "GobEncode", "MarshalJSON", "MarshalXML", "ReadByte", "ReadRune",
		"UnmarshalJSON", "UnmarshalXML", "UnreadByte", "UnreadRune", "WriteByte") {
		names[name] = true
	}
	return names
}

// grant settles claims. Their order does not count, so no name can pass from one member to another by chance.
func (names namespace) grant(claims []*claim) {
	for rank := 0; len(claims) > 0; rank++ {
		rivals := map[string]int{}
		for _, c := range claims {
			rivals[c.wish(rank)]++
		}
		var waiting []*claim
		for _, c := range claims {
			if wish := c.wish(rank); wish != "" && rivals[wish] == 1 && !names[wish] {
				c.granted, names[wish] = wish, true
			} else {
				waiting = append(waiting, c)
			}
		}
		claims = waiting
	}
}

func (c *claim) wish(rank int) string {
	if rank < len(c.wishes) {
		return c.wishes[rank]
	}
	sum := sha256.Sum256([]byte(c.identity + strconv.Itoa(rank)))
	return fmt.Sprintf("%s_%x", c.wishes[len(c.wishes)-1], sum[:2])
}

// methodClaim wishes for the method's name, then with its parameters' types, and then with their packages too.
func methodClaim(m *member, needsTypes bool) *claim {
	plain := exported(classfile.FromUTF8(m.sourceName()))
	long, qualified := plain, plain
	for _, t := range m.params {
		long += typeWord(t, simpleName)
		qualified += typeWord(t, exported)
	}
	if len(m.params) == 0 {
		long, qualified = plain+"Method", plain+"Method"
	} else if needsTypes {
		plain = ""
	}
	return &claim{wishes: []string{plain, long, qualified}, identity: m.Name() + m.Descriptor()}
}

func fieldClaim(prefix string, f *member) *claim {
	name := prefix + fieldName(f.Name())
	return &claim{wishes: []string{name, name + "Field"}, identity: prefix + ";" + f.holder.Name() + ";" + f.Name()}
}

// parameterNames returns distinct names that hide nothing that a generated function uses.
func parameterNames(declared []string) []string {
	used := strings.Fields(`any bool byte error float32 float64 int8 int16 int32 int64 uint16 nil string
		big context io time vm c ctx err o value zero`)
	var names []string
	for i, name := range declared {
		name = parameterName(name, i)
		for token.IsKeyword(name) || slices.Contains(used, name) || slices.Contains(names, name) {
			name += "_"
		}
		names = append(names, name)
	}
	return names
}

// parameterName returns an identifier or a keyword that is not exported, as the names of types are.
func parameterName(declared string, index int) string {
	if words := capitalized(declared); words != "" {
		name := mapFirst(words, unicode.ToLower)
		if token.IsKeyword(name) || token.IsIdentifier(name) && !token.IsExported(name) {
			return name
		}
	}
	return fmt.Sprint("arg", index+1)
}

// commentText escapes whatever could end a line, or is not allowed in Go source.
func commentText(text string) string {
	quoted := strconv.Quote(text)
	return quoted[1 : len(quoted)-1]
}
