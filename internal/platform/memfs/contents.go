package memfs

import (
	"crypto/sha256"
	"io/fs"
	"reflect"
	"unsafe"
)

// Package embed gives out only copies, and keeps to itself the hash that the compiler has made of each file. This
// file reads both by reflection. If a later Go lays them out otherwise, it copies and hashes, and is only slower.

// Contents are the bytes of a file.
type Contents struct {
	Data []byte // must not be written

	compilersDigest Digest // zero unless the file is embedded
}

// A Digest is a hash of a file, in the form that Go's compiler gives to embedded files of over 1 KB.
type Digest [16]byte

// Read returns the contents of a file, in place if it is embedded.
func Read(files fs.FS, name string) (Contents, error) {
	file, err := files.Open(name)
	if err != nil {
		return Contents{}, err
	}
	c, isEmbedded := inPlace(reflect.Indirect(fieldOf(reflect.Indirect(reflect.ValueOf(file)), "f")))
	file.Close()
	if !isEmbedded {
		c.Data, err = fs.ReadFile(files, name)
	}
	return c, err
}

// Embedded yields the name of each file of an embed.FS with a hash of it, whose form is the compiler's choice.
// It touches none of their bytes, and reports whether it could.
func Embedded(files fs.FS, yield func(name string, hash Digest)) bool {
	list := reflect.Indirect(fieldOf(reflect.ValueOf(files), "files"))
	if list.Kind() != reflect.Slice {
		return false
	}
	for i := range list.Len() {
		record := list.Index(i)
		c, ok := inPlace(record)
		name := fieldOf(record, "name")
		if !ok || name.Kind() != reflect.String || len(c.Data) > 0 && c.compilersDigest == (Digest{}) {
			return false
		}
		yield(name.String(), c.compilersDigest)
	}
	return true
}

// fieldOf returns a field of a struct of package embed, or else the zero Value.
func fieldOf(record reflect.Value, name string) reflect.Value {
	if record.Kind() != reflect.Struct || record.Type().PkgPath() != "embed" {
		return reflect.Value{}
	}
	return record.FieldByName(name)
}

// inPlace reads package embed's record of a file.
func inPlace(record reflect.Value) (c Contents, ok bool) {
	data, hash := fieldOf(record, "data"), fieldOf(record, "hash")
	if data.Kind() != reflect.String {
		return c, false
	}
	c.Data = unsafe.Slice(unsafe.StringData(data.String()), data.Len())
	if hash.CanAddr() && hash.Type() == reflect.TypeFor[[len(Digest{})]byte]() {
		c.compilersDigest = Digest(hash.Bytes())
	}
	return c, true
}

// Digest reads all of the contents.
func (c Contents) Digest() Digest {
	sum := sha256.New()
	sum.Write([]byte{1})
	sum.Write(c.Data)
	return Digest(sum.Sum(nil))
}

// Has reports whether the contents have a digest. For an embedded file that has it, that costs nothing.
func (c Contents) Has(d Digest) bool {
	return d != Digest{} && c.compilersDigest == d || c.Digest() == d
}

// Identity returns a hash that tells the contents from others in one program. It too is free for an embedded file.
func (c Contents) Identity() Digest {
	if c.compilersDigest != (Digest{}) {
		return c.compilersDigest
	}
	return c.Digest()
}
