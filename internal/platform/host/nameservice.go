package host

import (
	"context"
	"os"
	"os/exec"
	"strings"
)

// AskNameServices looks a key up in the sources that /etc/nsswitch.conf names for a database, other than files
// and DNS. They are C libraries, such as those for LDAP and mDNS, so getent(1) asks them. It returns what that
// prints for the query, or "".
func AskNameServices(ctx context.Context, database, query, key string) string {
	config, _ := os.ReadFile("/etc/nsswitch.conf")
	sources := otherSources(string(config), database)
	if len(sources) == 0 || key == "" {
		return ""
	}
	service := "--service=" + database + ":" + strings.Join(sources, " ")
	getent := exec.CommandContext(ctx, "/usr/bin/getent", service, "--", query, key)
	answer, _ := getent.Output() // a failure prints nothing
	return string(answer)
}

func otherSources(config, database string) (sources []string) {
	for line := range strings.Lines(config) {
		line, _, _ = strings.Cut(line, "#")
		name, list, _ := strings.Cut(line, ":")
		if strings.TrimSpace(name) != database {
			continue
		}
		for list != "" {
			var words string
			words, list, _ = strings.Cut(list, "[")
			_, list, _ = strings.Cut(list, "]") // an action, such as [NOTFOUND=return]
			for source := range strings.FieldsSeq(words) {
				if source != "files" && source != "dns" {
					sources = append(sources, source)
				}
			}
		}
	}
	return sources
}
