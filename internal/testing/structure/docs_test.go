package structure

import (
	"io/fs"
	"path"
	"regexp"
	"slices"
	"strings"
	"testing"
)

// isDistributed reports whether make dist puts a document in its archives.
func isDistributed(name string) bool {
	return isUnder(name, "README.md", "CHANGELOG.md", "docs/", "examples/")
}

// anchors returns the fragments by which links name the headings of a page.
func anchors(page string) (fragments []string) {
	punctuation := regexp.MustCompile(`[^\w\- ]`)
	for _, heading := range regexp.MustCompile(`(?m)^#+ (.*)`).FindAllStringSubmatch(page, -1) {
		words := punctuation.ReplaceAllString(strings.ToLower(heading[1]), "")
		fragments = append(fragments, strings.ReplaceAll(words, " ", "-"))
	}
	return fragments
}

func TestLinksWorkInTheArchive(t *testing.T) {
	code := regexp.MustCompile("(?s)```.*?```|`[^`]*`") // a call of a generic function looks like a link
	link := regexp.MustCompile(`\]\(([^):\s]+)\)`)
	for _, page := range filesEnding(t, ".md") {
		if !isDistributed(page) {
			continue
		}
		prose := code.ReplaceAllString(read(t, page), "")
		for _, match := range link.FindAllStringSubmatch(prose, -1) {
			file, fragment, _ := strings.Cut(match[1], "#")
			target := page
			if file != "" {
				target = path.Join(path.Dir(page), file)
			}
			text, err := fs.ReadFile(project(), target)
			switch {
			case err != nil || !isDistributed(target):
				t.Errorf("%s links to %s, which is not among the documents", page, match[1])
			case fragment != "" && !slices.Contains(anchors(string(text)), fragment):
				t.Errorf("%s links to %s, but that page has no such heading", page, match[1])
			}
		}
	}
}

func TestPathsInDocumentsExist(t *testing.T) {
	const (
		topFolder = `(?:asm|classfile|cmd|codecache|examples|internal|interp|tier1|tier2|vm)`
		below     = `(?:/[\w-]+)+(?:\.(?:go|txt|txtar|java))?`
	)
	sourcePath := regexp.MustCompile("[` ](?:\\./)?(" + topFolder + below + ")[` \n]")
	for _, page := range filesEnding(t, ".md") {
		for _, match := range sourcePath.FindAllStringSubmatch(read(t, page), -1) {
			if _, err := fs.Stat(project(), match[1]); err != nil {
				t.Errorf("%s names %s, which does not exist", page, match[1])
			}
		}
	}
}
