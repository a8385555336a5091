package main

import (
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"
)

// instructionTable prints, for the numeric and objects benchmarks, the instructions of level 4 code
// on arm64 for each one on amd64.
func (b *bench) instructionTable(arm64 []string) error {
	programs, err := b.compile("programs")
	if err != nil {
		return err
	}
	vms := pair[[]string]{arm64, b.vms[moka]}
	fmt.Print("| Benchmark | Methods | All together | Worst method | |\n|---|---|---|---|---|\n")
	for _, p := range programs {
		if p.kind != "numeric" && p.kind != "objects" {
			continue
		}
		var counts pair[map[string]int]
		for side, vm := range vms {
			// Vectors differ in width, and a limit in bytes of code would make the two inline different methods.
			r, err := execute(slices.Concat(vm, []string{
				"-Xmx128m", "-Xbatch", "-XX:DisablePasses=vectorize", "-XX:InlineSmallCode=100000",
				"-XX:CompileCommand=print," + p.name + "*::*", "-cp", b.classPath, p.name, "2",
			})...)
			if err != nil {
				return fmt.Errorf("%s: %w", p.name, err)
			}
			counts[side] = countInstructions(r.stdout)
		}
		var sums pair[float64]
		methods, worst, worstName := 0, 0.0, ""
		for _, name := range slices.Sorted(maps.Keys(counts[0])) {
			if ours, theirs := float64(counts[0][name]), float64(counts[1][name]); theirs > 0 {
				methods, sums[0], sums[1] = methods+1, sums[0]+ours, sums[1]+theirs
				if ours/theirs > worst {
					worst, worstName = ours/theirs, name
				}
			}
		}
		fmt.Printf("| %s | %d | %.2f | %.2f | `%s` |\n", p.name, methods, sums[0]/sums[1], worst, worstName)
	}
	return nil
}

// countInstructions returns the length of the last level 4 code of each method in a listing,
// without padding and constants.
func countInstructions(listing string) map[string]int {
	heading := regexp.MustCompile(`^.* 4 +(\S+(?: @ \d+)?) \(`)
	instruction := regexp.MustCompile(`(?m)^ +[0-9a-f]+: (\S+).*`)
	counts := map[string]int{}
	for code := range strings.SplitSeq(listing, "Compiled method") {
		name := heading.FindStringSubmatch(code)
		if name == nil {
			continue
		}
		count, afterCall := 0, false
		for _, in := range instruction.FindAllStringSubmatch(code, -1) {
			mnemonic := in[1]
			if mnemonic == "int3" || mnemonic == "brk" { // the constants follow the last
				counts[name[1]] = count
			} else if afterCall || !strings.Contains(in[0], "nop") {
				count++
			}
			afterCall = mnemonic == "call"
		}
	}
	return counts
}
