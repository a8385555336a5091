package jit

import (
	"errors"
	"runtime"
	"slices"

	"golang.org/x/sys/cpu"

	"github.com/moka/moka/internal/layout"
)

// CheckHost returns an error if the processor lacks instructions that compiled code always uses.
func CheckHost() error {
	if runtime.GOARCH == "amd64" && !(cpu.X86.HasSSE42 && cpu.X86.HasPOPCNT) {
		return errors.New("compiled code needs SSE4.2 and POPCNT, which this processor lacks: run with -Xint")
	}
	return nil
}

// HostTarget returns the processor that the VM runs on, with no more than that level of AVX.
func HostTarget(maxAVX int) Target {
	if runtime.GOARCH == "arm64" {
		return Target{Arch: ARM64, LSE: cpu.ARM64.HasATOMICS, LoadsPassReleases: layout.LoadsPassReleases}
	}
	x := &cpu.X86
	levels := [...]bool{x.HasAVX, x.HasAVX2 && x.HasFMA && x.HasBMI1 && x.HasBMI2,
		x.HasAVX512F && x.HasAVX512BW && x.HasAVX512DQ && x.HasAVX512VL, false}
	return Target{Arch: AMD64, AVX: min(slices.Index(levels[:], false), maxAVX)}
}
