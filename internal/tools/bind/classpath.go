package bind

import (
	"archive/zip"
	"cmp"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/moka/moka/classfile"
	"github.com/moka/moka/internal/jdk/jdkhome"
	"github.com/moka/moka/internal/jdk/jimage"
)

// maxClassSize keeps a damaged jar from filling the memory.
const maxClassSize = 64 << 20

// A classPath finds classes by their internal names: in the JDK, and then in folders and jars.
type classPath struct {
	jdk     *jimage.Image
	entries []entry
	jars    []io.Closer
	classes map[string]*classfile.File // nil for one that is missing or damaged
	damage  error                      // about the first class that was found but could not be read
}

type entry struct {
	name  string
	files fs.FS
}

func openClassPath(javaHome string, names []string) (*classPath, error) {
	home, err := jdkhome.Find(javaHome)
	if err != nil {
		return nil, err
	}
	jdk, err := jimage.Open(filepath.Join(home.Dir, "lib", "modules"))
	if err != nil {
		return nil, err
	}
	p := &classPath{jdk: jdk, classes: map[string]*classfile.File{}}
	for _, name := range names {
		if err := p.add(cmp.Or(name, ".")); err != nil {
			p.close()
			return nil, fmt.Errorf("class path: %w", err)
		}
	}
	return p, nil
}

func (p *classPath) add(name string) error {
	if filepath.Base(name) == "*" {
		return p.addJarsIn(filepath.Dir(name))
	}
	info, err := os.Stat(name)
	if err != nil {
		return err
	}
	if info.IsDir() {
		p.entries = append(p.entries, entry{name, os.DirFS(name)})
		return nil
	}
	jar, err := zip.OpenReader(name)
	if err != nil {
		return fmt.Errorf("%s: %w", name, err)
	}
	p.entries = append(p.entries, entry{name, jar})
	p.jars = append(p.jars, jar)
	return nil
}

func (p *classPath) addJarsIn(dir string) error {
	files, err := os.ReadDir(dir)
	for _, file := range files {
		if err == nil && strings.EqualFold(filepath.Ext(file.Name()), ".jar") {
			err = p.add(filepath.Join(dir, file.Name()))
		}
	}
	return err
}

func (p *classPath) close() {
	for _, jar := range p.jars {
		jar.Close()
	}
	p.jdk.Close()
}

func (p *classPath) isInJDK(name string) bool { return p.jdk.ModuleOf(classfile.PackageOf(name)) != "" }

// find returns nil if a class is missing, or damaged, which it records.
func (p *classPath) find(name string) *classfile.File {
	file, known := p.classes[name]
	if known {
		return file
	}
	data, source, err := p.read(name)
	if err == nil && data != nil {
		file, err = classfile.ParseChecked(data, classfile.Options{Name: name, Preview: true})
	}
	if file != nil && file.Name() != name {
		err = fmt.Errorf("its file holds %s", displayName(file.Name()))
	}
	if err != nil {
		file = nil
		p.damage = cmp.Or(p.damage, fmt.Errorf("class %s in %s is damaged: %w", displayName(name), source, err))
	}
	p.classes[name] = file
	return file
}

// read returns no data if the class is missing.
func (p *classPath) read(name string) (data []byte, source string, err error) {
	if module := p.jdk.ModuleOf(classfile.PackageOf(name)); module != "" {
		data, err = p.jdk.Class(module, name)
		return slices.Clone(data), "the JDK", err // an error's text may outlive the image
	}
	fileName := classfile.ToUTF8(name) + ".class"
	if !fs.ValidPath(fileName) {
		return nil, "", nil
	}
	for _, e := range p.entries {
		data, err := readBounded(e.files, fileName)
		if !errors.Is(err, fs.ErrNotExist) {
			return data, e.name, err
		}
	}
	return nil, "", nil
}

func readBounded(files fs.FS, name string) ([]byte, error) {
	file, err := files.Open(name)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	return io.ReadAll(io.LimitReader(file, maxClassSize))
}

// findNested is find for a name as Java source has it: any of its last dots may stand for a dollar sign.
func (p *classPath) findNested(source string) *classfile.File {
	name := classfile.InternalName(classfile.FromUTF8(source))
	for {
		file, last := p.find(name), strings.LastIndexByte(name, '/')
		if file != nil || last < 0 {
			return file
		}
		name = name[:last] + "$" + name[last+1:]
	}
}

// list returns the names of the classes in a package, in order.
func (p *classPath) list(pkg string) (names []string) {
	if p.jdk.ModuleOf(pkg) != "" {
		for _, name := range p.jdk.Classes() {
			if classfile.PackageOf(name) == pkg {
				names = append(names, strings.Clone(name))
			}
		}
	}
	for _, e := range p.entries {
		for _, file := range e.filesIn(classfile.ToUTF8(pkg)) {
			if name, isClass := strings.CutSuffix(file, ".class"); isClass {
				names = append(names, path.Join(pkg, classfile.FromUTF8(name)))
			}
		}
	}
	slices.Sort(names)
	return slices.Compact(names)
}

// filesIn returns the names in a folder, which most entries lack.
func (e entry) filesIn(dir string) (names []string) {
	if jar, isJar := e.files.(*zip.ReadCloser); isJar { // its ReadDir fails on a name that is there twice
		for _, file := range jar.File {
			if parent, name := path.Split(file.Name); strings.TrimSuffix(parent, "/") == dir {
				names = append(names, name)
			}
		}
		return names
	}
	files, _ := fs.ReadDir(e.files, cmp.Or(dir, "."))
	for _, file := range files {
		names = append(names, file.Name())
	}
	return names
}

// displayName returns a class's name as package vm takes it.
func displayName(internal string) string { return classfile.ToUTF8(classfile.BinaryName(internal)) }
