package jimage

import (
	"iter"
	"strings"
)

// A location describes one resource. It is indexed by the attribute kinds below.
type location [8]uint64

const (
	attrEnd = iota
	attrModule
	attrParent
	attrBase
	attrExtension
	attrOffset
	attrCompressedSize
	attrSize
)

const hashPrime = 0x01000193

// nameRoom is enough for nearly every name to be spelled on the stack.
const nameRoom = 256

// Class returns the class file for an internal class name, or nil if the module has no such class.
func (m *Image) Class(module, name string) ([]byte, error) {
	loc, ok := m.find(join(make([]byte, 0, nameRoom), "/", module, "/", name, ".class"))
	if !ok {
		return nil, nil
	}
	return m.content(&loc)
}

// ModuleOf returns the module that holds a package, named with slashes, or "" if none does.
func (m *Image) ModuleOf(pkg string) string {
	const directory = "/packages/"
	name := join(make([]byte, 0, nameRoom), directory, pkg)
	for i := len(directory); i < len(name); i++ {
		if name[i] == '/' {
			name[i] = '.'
		}
	}
	loc, ok := m.find(name)
	if !ok {
		return ""
	}
	// Several modules may have the directory, but it has classes in only one.
	pairs, _ := m.content(&loc)
	for ; len(pairs) >= 8; pairs = pairs[8:] {
		if isEmpty := word(pairs, 0); isEmpty == 0 {
			return m.text(uint64(word(pairs, 1)))
		}
	}
	return ""
}

// Classes yields the module and the internal name of every class, in no particular order.
func (m *Image) Classes() iter.Seq2[string, string] {
	return func(yield func(module, name string) bool) {
		for i := range len(m.offsets) / 4 {
			loc := m.location(i)
			module := m.text(loc[attrModule])
			isDirectory := module == "modules" || module == "packages"
			if m.text(loc[attrExtension]) != "class" || loc[attrParent] == 0 || loc[attrModule] == 0 || isDirectory {
				continue
			}
			name := strings.TrimSuffix(string(m.appendName(nil, &loc)[len(module)+2:]), ".class")
			if !yield(module, name) {
				return
			}
		}
	}
}

func (m *Image) find(name []byte) (loc location, ok bool) {
	n := len(m.redirects) / 4
	var index int
	switch redirect := int32(word(m.redirects, hash(name, hashPrime)%n)); {
	case redirect > 0:
		index = hash(name, uint32(redirect)) % n
	case redirect < 0 && int(^redirect) < n:
		index = int(^redirect)
	default:
		return loc, false
	}
	// The hash is perfect only for names that are present: others land on some entry too.
	loc = m.location(index)
	return loc, string(m.appendName(make([]byte, 0, nameRoom), &loc)) == string(name)
}

func hash(name []byte, seed uint32) int {
	for _, b := range name {
		seed = seed*hashPrime ^ uint32(b)
	}
	return int(seed & 0x7FFFFFFF)
}

func (m *Image) location(index int) (loc location) {
	b := m.locations[min(int(word(m.offsets, index)), len(m.locations)):]
	for len(b) > 0 {
		kind, size := int(b[0]>>3), int(b[0]&7)+1
		if kind == attrEnd || kind >= len(loc) || size >= len(b) {
			break
		}
		for _, digit := range b[1 : 1+size] {
			loc[kind] = loc[kind]<<8 | uint64(digit)
		}
		b = b[1+size:]
	}
	return loc
}

// appendName spells /module/parent/base.extension, leaving out the parts that are empty.
func (m *Image) appendName(b []byte, loc *location) []byte {
	if loc[attrModule] != 0 {
		b = join(b, "/", m.text(loc[attrModule]), "/")
	}
	if loc[attrParent] != 0 {
		b = join(b, m.text(loc[attrParent]), "/")
	}
	b = append(b, m.text(loc[attrBase])...)
	if loc[attrExtension] != 0 {
		b = join(b, ".", m.text(loc[attrExtension]))
	}
	return b
}

func join(b []byte, parts ...string) []byte {
	for _, p := range parts {
		b = append(b, p...)
	}
	return b
}
