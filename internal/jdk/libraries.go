package jdk

import (
	"github.com/moka/moka/internal/jdk/bulk"
	"github.com/moka/moka/internal/jdk/instrument"
	"github.com/moka/moka/internal/jdk/invoke"
	"github.com/moka/moka/internal/jdk/lang"
	"github.com/moka/moka/internal/jdk/loader"
	"github.com/moka/moka/internal/jdk/management"
	"github.com/moka/moka/internal/jdk/misc"
	"github.com/moka/moka/internal/jdk/oslib"
	"github.com/moka/moka/internal/jdk/reflection"
	"github.com/moka/moka/internal/jdk/signals"
	"github.com/moka/moka/internal/rt"
)

// Libraries returns the JDK's native methods for one VM, those that start-up needs first.
func Libraries(vm *rt.VM) []rt.Library {
	return []rt.Library{
		lang.New(vm),
		misc.New(vm),
		reflection.New(vm),
		loader.New(vm),
		invoke.New(vm),
		oslib.New(vm),
		signals.New(vm),
		bulk.New(),
		management.New(vm),
		instrument.New(vm),
	}
}
