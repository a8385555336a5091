package jdbc

import (
	"embed"
	"errors"
	"fmt"
	"io/fs"
	"sync"

	"github.com/moka/moka/vm"
)

//go:generate rm -rf classes
//go:generate sh -c "\"$JAVA_HOME/bin/javac\" --release 21 -XDstringConcat=inline -d classes java/*.java"

//go:embed classes
var classFiles embed.FS

const (
	classFilePattern = "classes/moka/jdbc/*.class"
	sessionClass     = "moka.jdbc.Session"
)

// classes are the driver's Java half in one VM. They have a loader of their own, below the class path's, so they see
// the JDBC drivers and are unloaded with their connector.
type classes struct {
	vm *vm.VM

	mu          sync.Mutex
	constructor *vm.Object // of Session
}

func (c *classes) newSession() (*vm.Object, error) {
	constructor, err := c.sessionConstructor()
	if err != nil {
		return nil, fmt.Errorf("jdbc: loading the driver's classes, which need the module java.sql: %w", err)
	}
	return vm.Call[*vm.Object](detached(), constructor, "newInstance")
}

func (c *classes) sessionConstructor() (_ *vm.Object, err error) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.constructor == nil {
		c.constructor, err = c.load()
	}
	return c.constructor, err
}

func (c *classes) load() (*vm.Object, error) {
	if c.vm == nil {
		return nil, errors.New("the VM is nil")
	}
	loader, err := c.vm.NewObject(detached(), "java.net.URLClassLoader", []*vm.Object{})
	if err != nil {
		return nil, err
	}
	defer loader.Release()
	if err := defineClasses(loader); err != nil {
		return nil, err
	}
	class, err := vm.Call[*vm.Object](detached(), loader, "loadClass", sessionClass)
	if err != nil {
		return nil, err
	}
	defer class.Release()
	return vm.Call[*vm.Object](detached(), class, "getConstructor")
}

func defineClasses(loader *vm.Object) error {
	names, err := fs.Glob(classFiles, classFilePattern)
	if err != nil {
		return err
	}
	for _, name := range names {
		file, err := classFiles.ReadFile(name)
		if err != nil {
			return err
		}
		const define = "defineClass(java.lang.String, byte[], int, int)"
		if _, err := vm.Call[vm.Void](detached(), loader, define, nil, file, 0, len(file)); err != nil {
			return err
		}
	}
	return nil
}
