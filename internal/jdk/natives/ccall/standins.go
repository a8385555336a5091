package ccall

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"sync"

	"github.com/moka/moka/internal/compile/cstub"
	"github.com/moka/moka/internal/compile/sharedlib"
	"github.com/moka/moka/internal/platform/addrspace"
	"github.com/moka/moka/internal/platform/libc"
	"github.com/moka/moka/internal/runtime/layout"
)

// Libraries name HotSpot's libjvm.so and the JDK's core libraries, none of which may be loaded. The loader looks for a
// name among the sonames of what it has before it looks for a file. So generated libraries with those sonames, loaded
// first, stand in for them. It does the same for a path, so a library whose soname is a path stands in for that file.

const (
	jvmLibrary, javaLibrary = "libjvm.so", "libjava.so"
	netLibrary, nioLibrary  = "libnet.so", "libnio.so" // their stand-ins export nothing

	jvmVersion = "SUNWprivate_1.1" // of every symbol of libjvm.so's
)

// standIns are those of a process.
type standIns struct {
	mu       sync.Mutex
	loaded   []string    // their sonames
	newestVM layout.Addr // see cstub.StandInImports
}

// StandInFor returns the name of the stand-in that takes the place of a file, if one does.
func StandInFor(path string) (soname string, exists bool) {
	path, err := filepath.EvalSymlinks(path)
	if err != nil {
		return "", false
	}
	switch folder, name := filepath.Split(path); name {
	case jvmLibrary, javaLibrary:
		return name, true
	case netLibrary, nioLibrary: // other projects have libraries with these names
		_, err := os.Stat(filepath.Join(folder, javaLibrary))
		return name, err == nil
	}
	return "", false
}

// LoadStandIns must come before the VM's first dlopen. The helpers are the functions of libjava.so that take an Env.
// The Runtime has started.
func (r *Runtime) LoadStandIns(helpers map[string]layout.CFunction) error {
	p := r.process
	p.standIns.mu.Lock()
	defer p.standIns.mu.Unlock()
	if p.standIns.newestVM == 0 {
		p.standIns.newestVM = p.libc.Allocate(layout.SlotSize)
		if p.standIns.newestVM == 0 {
			return addrspace.Refusal("the list of VMs")
		}
	}
	libraries, err := p.coreStandIns(helpers)
	if err != nil {
		return err
	}
	for _, library := range append(libraries, pathStandIns(r.VM.JavaHome)...) {
		if err := p.load(library); err != nil {
			return fmt.Errorf("load the stand-in for %s: %w", library.Soname, err)
		}
	}
	r.javaVM.JavaVM().Older = *p.standIns.newestVM.Addr()
	p.standIns.newestVM.Atomic64().Store(uint64(r.javaVM))
	return nil
}

func (p *process) coreStandIns(helpers map[string]layout.CFunction) ([]sharedlib.Library, error) {
	imports := cstub.StandInImports{
		GetSpecific: p.libc.GetSpecific, GetEnv: p.entry(p.entries.GetEnv), NewestVM: p.standIns.newestVM,
		Fprintf: p.libc.Fprintf, Vfprintf: p.libc.Vfprintf, Vsnprintf: p.libc.Vsnprintf,
	}
	entries := map[string]layout.Addr{}
	for name, function := range helpers {
		entries[name] = p.entry(p.entries.Plain[function])
	}
	jvm, err := cstub.JVMExports(sharedTarget(), imports)
	if err != nil {
		return nil, err
	}
	java, err := cstub.JavaExports(sharedTarget(), imports, entries)
	return []sharedlib.Library{
		{Soname: jvmLibrary, Code: jvm.Code, Functions: jvm.Functions, Version: jvmVersion},
		{Soname: javaLibrary, Needed: []string{jvmLibrary}, Code: java.Code, Functions: java.Functions},
		{Soname: netLibrary, Needed: []string{javaLibrary}},
		{Soname: nioLibrary, Needed: []string{javaLibrary}},
	}, err
}

// pathStandIns returns those for the paths by which C is likely to open the files of a Java home.
func pathStandIns(home string) (libraries []sharedlib.Library) {
	for _, file := range [...]string{"lib/server/" + jvmLibrary, "lib/" + javaLibrary} {
		path := filepath.Join(home, file)
		if real, err := filepath.EvalSymlinks(path); err == nil {
			needed := []string{filepath.Base(file)}
			libraries = append(libraries, sharedlib.Library{Soname: path, Needed: needed})
			libraries = append(libraries, sharedlib.Library{Soname: real, Needed: needed})
		}
	}
	return libraries
}

// load loads a stand-in, unless the process has it.
func (p *process) load(library sharedlib.Library) error {
	if slices.Contains(p.standIns.loaded, library.Soname) {
		return nil
	}
	flags := layout.Addr(libc.Lazily)
	if library.Soname == jvmLibrary { // as the launcher loads HotSpot
		flags |= libc.Globally
	}
	err := p.libc.LoadImage("moka-stand-in", library.Encode(sharedTarget().Arch), flags)
	if err == nil {
		p.standIns.loaded = append(p.standIns.loaded, library.Soname)
	}
	return err
}
