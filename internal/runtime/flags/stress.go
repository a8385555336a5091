package flags

import (
	"math/rand/v2"
	"strings"
)

// stressDefaults are what -XX:+StressCompilers implies for the flags that the user has not set. Lukewarm methods
// reach level 4, in the same order in each run, and the program cannot tell by its exceptions' messages.
const stressDefaults = `BackgroundCompilation=false AbortVMOnCompilationFailure=true OmitStackTraceInFastThrow=false
	Tier3InvokeNotifyFreqLog=5 Tier3BackedgeNotifyFreqLog=8
	Tier4InvocationThreshold=600 Tier4MinInvocationThreshold=60 Tier4CompileThreshold=2000 Tier4BackEdgeThreshold=4000`

// prepareStress sets up the other options for -XX:+StressCompilers.
func (p *parser) prepareStress() *Error {
	for setting := range strings.FieldsSeq(stressDefaults) {
		name, value, _ := strings.Cut(setting, "=")
		if p.IsSet(name) {
			continue
		}
		f, _ := find(p.table(), name)
		if err := f.set(value); err != nil {
			return refuse("-XX:+StressCompilers cannot set %s: %v", setting, err)
		}
	}
	if !p.IsSet("StressSeed") {
		p.StressSeed = int(rand.Uint32())
		p.warn("The compilers are stressed with -XX:StressSeed=%d", p.StressSeed)
	}
	if p.AOTCache != "" && p.AOTMode != "off" {
		p.AOTMode = "off"
		p.warn("The AOT cache is not used with -XX:+StressCompilers")
	}
	return nil
}
