package main

import (
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

var (
	pauseLine      = regexp.MustCompile(`Pause (\w+).* ([\d.]+)ms`)
	throughputLine = regexp.MustCompile(`trees a second: (\d+)`)
)

// churn prints the pauses of moka, G1 and Serial once the live set has been built.
func (b *bench) churn() error {
	if _, err := b.compile("churn"); err != nil {
		return err
	}
	fmt.Println("| Live, MB | VM | Trees a second | Pauses | Full ones | 99th percentile, ms | Longest, ms | Memory, MB |")
	fmt.Println("|" + strings.Repeat("---|", 8))
	for _, load := range [...]struct{ megabytes, turnover string }{{"100", "10"}, {"1000", "2"}} {
		for _, vm := range [...]struct {
			name    string
			command []string
		}{
			{"moka", b.vms[moka]},
			{"G1", append(slices.Clip(b.vms[hotSpot]), "-XX:+UseG1GC")},
			{"Serial", append(slices.Clip(b.vms[hotSpot]), "-XX:+UseSerialGC")},
		} {
			args := []string{"-Xlog:gc", "-cp", b.classPath, "Churn", load.megabytes, load.turnover}
			r, err := execute(slices.Concat(vm.command, args)...)
			if err != nil {
				return err
			}
			_, steady, _ := strings.Cut(r.stdout, "steady")
			pauses, full := pausesIn(steady)
			throughput := throughputLine.FindStringSubmatch(steady)
			if len(pauses) == 0 || throughput == nil {
				return fmt.Errorf("%s printed no pause or no throughput: %q", vm.name, steady)
			}
			fmt.Printf("| %s | %s | %s | %d | %d | %.1f | %.1f | %.0f |\n",
				load.megabytes, vm.name, throughput[1], len(pauses), full,
				pauses[len(pauses)*99/100], slices.Max(pauses), r.memory())
		}
	}
	return nil
}

// pausesIn returns the milliseconds of a log's pauses, sorted, and how many were full collections.
func pausesIn(log string) (pauses []float64, full int) {
	for _, match := range pauseLine.FindAllStringSubmatch(log, -1) {
		ms, _ := strconv.ParseFloat(match[2], 64) // the pattern admits only numbers
		pauses = append(pauses, ms)
		if match[1] == "Full" {
			full++
		}
	}
	slices.Sort(pauses)
	return pauses, full
}
