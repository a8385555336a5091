package process

import "testing"

func TestParseStatus(t *testing.T) {
	const line = "77 (a) S 1 (b) R 41 77 41 0 -1 4194304 82 0 0 0 3 4 0 0 20 0 1 0 5000 3223552 394\n"
	if got, ok := parseStatus([]byte(line)); !ok || got != (status{parent: 41, cpuMillis: 70, startAfter: 50000}) {
		t.Errorf("got %+v, %v", got, ok)
	}
	if _, ok := parseStatus([]byte(line[:40])); ok {
		t.Error("a line that is cut short is accepted")
	}
}
