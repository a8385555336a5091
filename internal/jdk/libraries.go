package jdk

import (
	"github.com/moka/moka/internal/jdk/natives/bulk"
	"github.com/moka/moka/internal/jdk/natives/foreign"
	"github.com/moka/moka/internal/jdk/natives/instrument"
	"github.com/moka/moka/internal/jdk/natives/invoke"
	"github.com/moka/moka/internal/jdk/natives/jni"
	"github.com/moka/moka/internal/jdk/natives/lang"
	"github.com/moka/moka/internal/jdk/natives/loader"
	"github.com/moka/moka/internal/jdk/natives/management"
	"github.com/moka/moka/internal/jdk/natives/misc"
	"github.com/moka/moka/internal/jdk/natives/oslib"
	"github.com/moka/moka/internal/jdk/natives/reflection"
	"github.com/moka/moka/internal/jdk/natives/signals"
	"github.com/moka/moka/internal/runtime/rt"
)

// Libraries returns the JDK's native methods for one VM, those that start-up needs first.
func Libraries(vm *rt.VM) []rt.Library {
	c := jni.New(vm)
	return []rt.Library{
		lang.New(vm),
		misc.New(vm),
		reflection.New(vm),
		loader.New(vm),
		invoke.New(vm),
		oslib.New(vm),
		c,
		signals.New(vm),
		bulk.New(),
		management.New(vm),
		instrument.New(vm),
		foreign.New(&c.Runtime),
	}
}
