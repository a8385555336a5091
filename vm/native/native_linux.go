package native

import (
	"github.com/ebitengine/purego"

	"github.com/moka/moka/internal/platform/libc"
)

func init() { libc.Register(linker{}) }

type linker struct{}

func (linker) Symbol(name string) uintptr {
	address, _ := purego.Dlsym(purego.RTLD_DEFAULT, name) // zero says as much
	return address
}

func (linker) Call(function uintptr, args ...uintptr) uintptr {
	result, _, _ := purego.SyscallN(function, args...)
	return result
}

func (linker) Callback(f func(uintptr) uintptr) uintptr { return purego.NewCallback(f) }
