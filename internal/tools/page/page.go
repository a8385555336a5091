// Package page wraps what a tool has to show in one HTML file that needs no other.
package page

import (
	_ "embed"
	"fmt"

	"github.com/moka/moka/internal/observe/markup"
)

//go:embed page.css
var sharedStyle string

// Build returns a document. The title is text; the style and the body are markup.
// Its policy lets it load nothing, whatever a Java name might smuggle in.
func Build(title, style, body string) []byte {
	const policy = "default-src 'none'; style-src 'unsafe-inline'; script-src 'unsafe-inline'; img-src data:"
	return fmt.Appendf(nil, `<!DOCTYPE html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="`+policy+`">
<link rel="icon" href="data:,">
<title>%s</title>
<style>
%s%s</style>
</head>
<body>
%s
</body>
</html>
`, markup.Escape(title), sharedStyle, style, body)
}
