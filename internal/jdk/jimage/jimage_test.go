package jimage_test

import (
	"bytes"
	"compress/zlib"
	"encoding/binary"
	"strings"
	"testing"

	"github.com/moka/moka/classfile"
	"github.com/moka/moka/internal/jdk/jimage"
	"github.com/moka/moka/internal/runtime/classgen"
	"github.com/moka/moka/internal/testing/javatest"
)

func TestEveryClassIsFoundByItsPackage(t *testing.T) {
	image, count := javatest.Image(t), 0
	for module, name := range image.Classes() {
		if got := image.ModuleOf(classfile.PackageOf(name)); got != module && !strings.HasPrefix(name, "META-INF/") {
			t.Fatalf("ModuleOf the package of %s = %q, want %s", name, got, module)
		}
		if data, err := image.Class(module, name); err != nil || !bytes.HasPrefix(data, []byte("\xCA\xFE\xBA\xBE")) {
			t.Fatalf("Class(%s, %s) is not a class file: %v", module, name, err)
		}
		count++
	}
	if count < 5000 {
		t.Errorf("the image lists only %d classes", count)
	}
}

func TestAbsentNames(t *testing.T) {
	image := javatest.Image(t)
	for _, name := range []string{"", "java/lang/Objec", "java/lang", "java/sql/Date", strings.Repeat("long/", 200)} {
		if data, err := image.Class("java.base", name); data != nil || err != nil {
			t.Errorf("Class(%q) = %d bytes, %v", name, len(data), err)
		}
	}
	for _, pkg := range []string{"", "java", "java/lang/nothing"} {
		if module := image.ModuleOf(pkg); module != "" {
			t.Errorf("ModuleOf(%q) = %s", pkg, module)
		}
	}
}

func TestLookupDoesNotAllocate(t *testing.T) {
	image := javatest.Image(t)
	if n := testing.AllocsPerRun(10, func() { image.Class(image.ModuleOf("java/util"), "java/util/HashMap") }); n != 0 {
		t.Errorf("a look-up allocates %v times", n)
	}
}

func TestCutOffImageIsRefused(t *testing.T) {
	all := javatest.Image(t).Bytes()
	for _, n := range []int{0, 27, 28, 4096} {
		if _, err := jimage.New(all[:n]); err == nil {
			t.Errorf("the first %d bytes were accepted", n)
		}
	}
}

// compressedImage returns an image whose one resource, /m/C.class, is compressed by the named method.
func compressedImage(content, method string) []byte {
	var stream bytes.Buffer
	w := zlib.NewWriter(&stream)
	w.Write([]byte(content))
	w.Close()
	words := func(values ...uint32) []byte {
		b, _ := binary.Append(nil, binary.LittleEndian, values)
		return b
	}
	const module, base, extension, methodName = 1, 3, 5, 11
	table := []byte("\x00m\x00C\x00class\x00" + method + "\x00")
	compression := words(0xCAFEFAFA, uint32(stream.Len()), 0, uint32(len(content)), 0, methodName, 0)
	data := classgen.Join(compression, 1, stream.Bytes())
	location := []byte{
		1 << 3, module,
		3 << 3, base,
		4 << 3, extension,
		6 << 3, byte(len(data)),
		7 << 3, byte(len(content)),
		0,
	}
	header := words(0xCAFEDADA, 0x10000, 0, 1, 1, uint32(len(location)), uint32(len(table)))
	return classgen.Join(header, words(0xFFFFFFFF, 0), location, table, data)
}

func TestCompression(t *testing.T) {
	for method, wantErr := range map[string]bool{"zip": false, "compact-cp": true} {
		image, err := jimage.New(compressedImage("some content", method))
		if err != nil {
			t.Fatal(err)
		}
		data, err := image.Class("m", "C")
		if wantErr && (err == nil || !strings.Contains(err.Error(), method)) || !wantErr && string(data) != "some content" {
			t.Errorf("%s: got %q, %v", method, data, err)
		}
	}
}

func FuzzImage(f *testing.F) {
	f.Add(compressedImage("some content", "zip"))
	f.Add(bytes.Replace(compressedImage("some content", "zip"), []byte{4 << 3, 5}, []byte{2 << 3, 1}, 1))
	f.Fuzz(func(t *testing.T, all []byte) {
		image, err := jimage.New(all)
		if err != nil {
			return
		}
		read := func(module, name string) {
			image.ModuleOf(classfile.PackageOf(name))
			if data, err := image.Class(module, name); err != nil && data != nil {
				t.Fatalf("%s/%s: %d bytes came with the error %v", module, name, len(data), err)
			}
		}
		read("m", "C")
		for module, name := range image.Classes() {
			read(module, name)
		}
	})
}
