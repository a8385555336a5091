package ssatest

import (
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/txtar"
)

func TestMisplacedWantsAreNamed(t *testing.T) {
	for _, test := range []struct{ names, complaint string }{
		{"folds,want,not across a call", ""},
		{"folds", `no "want" follows the case "folds"`},
		{"folds,merges,want", `no "want" follows the case "folds"`},
		{"not across a call,want", `the "want" after "not across a call"`},
		{"folds,want,want", `the "want" after "want"`},
	} {
		var files []txtar.File
		for name := range strings.SplitSeq(test.names, ",") {
			files = append(files, txtar.File{Name: name})
		}
		err := checkWants(files)
		if (err == nil) != (test.complaint == "") || err != nil && !strings.Contains(err.Error(), test.complaint) {
			t.Errorf("%s: got %v, want %q", test.names, err, test.complaint)
		}
	}
}
