package launcher

import (
	"os"
	"strings"
)

// words hands out the words of a command line, reading each @file when it is reached.
type words struct {
	args    []string
	pending []string
	literal bool // --disable-@files was given
}

func (w *words) next() (word string, ok bool, err error) {
	for len(w.pending) == 0 {
		if len(w.args) == 0 {
			return "", false, nil
		}
		word, w.args = w.args[0], w.args[1:]
		path, isFile := strings.CutPrefix(word, "@")
		switch {
		case !isFile || w.literal || path == "":
			return word, true, nil
		case path[0] == '@':
			return path, true, nil
		}
		text, err := os.ReadFile(path)
		if err != nil {
			return "", false, refuse("could not open `%s'", path)
		}
		w.pending = splitArgFile(string(text))
	}
	word, w.pending = w.pending[0], w.pending[1:]
	return word, true, nil
}

// rest returns the remaining words, with no more files read.
func (w *words) rest() []string { return append(w.pending, w.args...) }

const blanks = " \t\f\r\n"

// splitArgFile splits the text of an @file at white space. Quotes group, as far as the end of
// the line, and only within them does a backslash escape. Outside them # starts a comment.
func splitArgFile(text string) []string {
	text = strings.TrimPrefix(text, "\uFEFF")
	var words []string
	for {
		text = strings.TrimLeft(text, blanks)
		if text == "" {
			return words
		}
		var word string
		var ok bool
		word, text, ok = cutWord(text)
		if ok {
			words = append(words, word)
		}
	}
}

// cutWord takes one word from the start of text. A comment swallows the word that it touches.
func cutWord(text string) (word, rest string, ok bool) {
	var b strings.Builder
	var quote byte
	for text != "" {
		c := text[0]
		text = text[1:]
		switch {
		case c == '\n' || c == '\r' || quote == 0 && strings.IndexByte(blanks, c) >= 0:
			return b.String(), text, true
		case quote == 0 && c == '#':
			if end := strings.IndexAny(text, "\r\n"); end >= 0 {
				return "", text[end:], false
			}
			return "", "", false
		case quote == 0 && (c == '"' || c == '\''):
			quote = c
		case quote != 0 && c == quote:
			quote = 0
		case quote != 0 && c == '\\' && text != "":
			text = unescape(&b, text)
		default:
			b.WriteByte(c)
		}
	}
	return b.String(), "", true
}

// unescape reads what follows a backslash. At the end of a line it joins the next one.
func unescape(b *strings.Builder, text string) (rest string) {
	c := text[0]
	if c == '\n' || c == '\r' {
		return strings.TrimLeft(text, blanks)
	}
	if i := strings.IndexByte("nrtf", c); i >= 0 {
		c = "\n\r\t\f"[i]
	}
	b.WriteByte(c)
	return text[1:]
}
