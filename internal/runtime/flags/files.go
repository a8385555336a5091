package flags

import (
	"os"
	"slices"
	"strings"
)

// expandOptionsFiles replaces each -XX:VMOptionsFile=path by the words of the file.
func expandOptionsFiles(args []string) ([]string, *Error) {
	var all []string
	for _, arg := range args {
		path, ok := strings.CutPrefix(arg, "-XX:VMOptionsFile=")
		if !ok {
			all = append(all, arg)
			continue
		}
		text, err := os.ReadFile(path)
		if err != nil {
			return nil, refuse("Could not open options file '%s'", path)
		}
		words, ok := SplitWords(string(text))
		if !ok {
			return nil, refuse("Unmatched quote in %s", path)
		}
		all = append(all, words...)
	}
	return all, nil
}

// withSettingsFile puts the flags of the last -XX:Flags=path before all other options. The file spells them
// without "-XX:", and a word that starts with # begins a comment.
func withSettingsFile(args []string) ([]string, *Error) {
	path := ""
	for _, arg := range args {
		if value, ok := strings.CutPrefix(arg, "-XX:Flags="); ok {
			path = value
		}
	}
	if path == "" {
		return args, nil
	}
	text, err := os.ReadFile(path)
	if err != nil {
		return nil, refuse("Could not open settings file %s", path)
	}
	var settings []string
	for line := range strings.Lines(string(text)) {
		words, _ := SplitWords(line) // a comment may leave a quote open
		for _, word := range words {
			if strings.HasPrefix(word, "#") {
				break
			}
			settings = append(settings, "-XX:"+word)
		}
	}
	return slices.Concat(settings, args), nil
}

// SplitWords splits the text of an options file or variable at white space. Quotes of either kind
// group, and are dropped. It returns false if one is left open.
func SplitWords(text string) (words []string, ok bool) {
	var word []byte
	var quote byte
	inWord := false
	for _, c := range []byte(text) {
		switch {
		case quote != 0 && c == quote:
			quote = 0
		case quote == 0 && (c == '"' || c == '\''):
			quote, inWord = c, true
		case quote == 0 && strings.IndexByte(" \t\r\n\f\v", c) >= 0:
			if inWord {
				words = append(words, string(word))
			}
			word, inWord = word[:0], false
		default:
			word, inWord = append(word, c), true
		}
	}
	if inWord {
		words = append(words, string(word))
	}
	return words, quote == 0
}
