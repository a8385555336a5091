package moka

import (
	"io/fs"
	"os"
	"os/exec"
	"path"
	"strings"
	"testing"
)

func TestSourceHasAllThatTheVMIsBuiltFrom(t *testing.T) {
	const module = "github.com/moka/moka"
	const format = `{{.ImportPath}} {{join .GoFiles " "}} {{join .SFiles " "}} {{join .EmbedFiles " "}}`
	for _, arch := range []string{"amd64", "arm64"} {
		list := exec.Command("go", "list", "-deps", "-f", format, "./vm")
		list.Env = append(os.Environ(), "GOOS=linux", "GOARCH="+arch)
		out, err := list.Output()
		if err != nil || !strings.Contains(string(out), module+"/interp ") {
			t.Fatalf("go list: %v\n%s", err, out)
		}
		for line := range strings.Lines(string(out)) {
			words := strings.Fields(line)
			dir, isOurs := strings.CutPrefix(words[0], module+"/")
			if !isOurs {
				continue
			}
			for _, name := range words[1:] {
				if _, err := fs.Stat(Source, path.Join(dir, name)); err != nil {
					t.Errorf("source.go needs a pattern for %s/%s", dir, name)
				}
			}
		}
	}
}
