package memfs

import (
	"embed"
	"io/fs"
	"os"
	"slices"
	"testing"
	"testing/fstest"

	"golang.org/x/sys/unix"
)

//go:embed memfs.go
var embedded embed.FS

func TestEmbeddedFilesAreNeitherCopiedNorHashed(t *testing.T) {
	onDisk, err := Read(os.DirFS("."), "memfs.go")
	if err != nil {
		t.Fatal(err)
	}
	first, _ := Read(embedded, "memfs.go")
	second, _ := Read(embedded, "memfs.go")
	if !slices.Equal(first.Data, onDisk.Data) || &first.Data[0] != &second.Data[0] {
		t.Error("the file is not read in place")
	}
	if first.compilersDigest != onDisk.Digest() {
		t.Error("this Go's compiler hashes in another way")
	}
	if first.Has(Digest{1}) || onDisk.Has(Digest{}) {
		t.Error("the file has a wrong digest")
	}
}

func TestFind(t *testing.T) {
	tree := New()
	files := fstest.MapFS{"a/z": {Data: []byte("z")}, "a/b/c": {}, "secret": {}}
	if err := tree.Add(Root+"/m", files, "a"); err != nil {
		t.Fatal(err)
	}
	for name, want := range map[string]error{
		"": nil, "/m//a/": nil, "/m/a/b/../z": nil,
		"/m/secret": unix.ENOENT, "/m/a/x/../z": unix.ENOENT, "/m/a/z/": unix.ENOTDIR,
	} {
		if _, err := tree.Find(Root + name); err != want {
			t.Errorf("%q: got %v, want %v", name, err, want)
		}
	}
	if f, _ := tree.Find(Root + "/m/a"); !slices.Equal(f.Names, []string{"b", "z"}) {
		t.Errorf("the folder has %v", f.Names)
	}
	if tree.Covers(Root+"x") || (*Tree)(nil).Covers(Root) {
		t.Error("a tree covers too much")
	}
	if _, isPathError := tree.Add(Root, files, "missing").(*fs.PathError); !isPathError {
		t.Error("a missing file was added")
	}
}
