package inventory

import (
	"net/netip"
	"path"
	"regexp"
	"slices"
	"strings"
)

var (
	afterScheme = regexp.MustCompile(`^://([^\s/"'<>]*)`)
	leadingHost = regexp.MustCompile(`^(?:[\pL\pN][\pL\pN_.-]*|\[[0-9A-Fa-f:.]+\])`)
	// address is a host with no scheme: any user, the host, and any port or path.
	address     = regexp.MustCompile(`^([\w.${}-]+@)?((?:[A-Za-z0-9-]+\.)+[A-Za-z]{2,}|\d+\.\d+\.\d+\.\d+)([:/?#].*)?$`)
	mailAddress = regexp.MustCompile(`^[^/?#]*@`)
	// belowTemplate is what is fixed of a host whose first part is filled in, as in https://{bucket}.s3.example.
	belowTemplate = regexp.MustCompile(`^://[\w.-]*(?:\$?\{[^{}\s]*\}|\$\w+|%s|\*)[\w-]*((?:\.[A-Za-z][\w-]*){2,})`)
	// hostInVariable sets a shell variable that is named for a host.
	hostInVariable = regexp.MustCompile(`(?i)^\s*(?:export |local |readonly )?\w*(?:host|server|domain|endpoint)\w*=` +
		`(?:"?\$\{\w+:?[-=])?([\w.:/-]+)`)
	// hostInShell is git's short address, or the path by which bash opens a socket.
	hostInShell = regexp.MustCompile(`\bgit@([\w.-]+\.\w+)[:/]|/dev/(?:tcp|udp)/([\w.-]+\.\w+)/`)
	// beforeHost ends where a program is about to name a host.
	beforeHost = regexp.MustCompile(`(?i)` +
		`(?:(?:host|hostname|server|domain|endpoint)s?["']?\s*(?::\s*\w+\s*)?[:=,]|` +
		`(?:connect\w*|connection|smtp\w*|ftp\w*|imap\w*|pop3\w*|telnet|` +
		`gethostbyname|getaddrinfo|lookup|dial)[\s(]*\(` +
		`(?:\s*\w+\s*,)?)\s*\[?\s*$`)
)

// hosts reads one line. The earlier text is there for a call whose argument stands on a line of its own.
func (s *scanner) hosts(line, earlier string, number int) {
	if !strings.Contains(line, ".") && !strings.Contains(line, "://") {
		return
	}
	for rest := line; ; rest = rest[1:] {
		at := strings.Index(rest, "://")
		if at < 0 {
			break
		}
		rest = rest[at:]
		s.urlHosts(afterScheme.FindStringSubmatch(rest[:min(len(rest), maxValueBytes)])[1], number)
		if match := belowTemplate.FindStringSubmatch(rest[:min(len(rest), maxValueBytes)]); match != nil {
			s.addHost("*"+match[1], number)
		}
	}
	if containsAny(line, []string{"git@", "/dev/"}) {
		for _, match := range hostInShell.FindAllStringSubmatch(line, maxFactsInFile) {
			s.addHost(match[1]+match[2], number)
		}
	}
	if s.isScript {
		s.quotedHosts(line, earlier, number)
	}
	if s.isScript && s.expands && strings.Contains(line, "=") {
		if match := hostInVariable.FindStringSubmatch(line); match != nil {
			if host, _ := parseAddress(match[1]); host != "" && !isFileName(host) {
				s.addHost(host, number)
			}
		}
	}
}

// urlHosts reads what stands between a URL's scheme and its path.
func (s *scanner) urlHosts(authority string, number int) {
	// An @ in the query or the fragment ends no user name, unless no host stands before it: then the ? or # is
	// part of a password.
	if end := strings.IndexAny(authority, "?#"); end >= 0 && hostAfterUser(authority[:end]) != "" {
		authority = authority[:end]
	}
	// A shell or a browser ends the host at these, and other readers do not, so both hosts are listed.
	if end := strings.IndexAny(authority, "\\;&|,)`"); end >= 0 {
		s.addHost(hostAfterUser(authority[:end]), number)
	}
	s.addHost(hostAfterUser(authority), number)
}

// hostAfterUser gives the host of USER@HOST:PORT, where the user and the port are optional; or "".
func hostAfterUser(authority string) string {
	host := strings.TrimRight(leadingHost.FindString(authority[strings.LastIndex(authority, "@")+1:]), ".-_")
	if !strings.ContainsAny(host, ".:") && host != "localhost" {
		return ""
	}
	return host
}

func (s *scanner) addHost(host string, line int) { s.add(Host, strings.ToLower(host), "", line) }

// quotedHosts finds the strings that are a host and nothing else.
func (s *scanner) quotedHosts(line, earlier string, number int) {
	const lookBack, longestHost = 80, 300
	for at := 0; at < len(line); at++ {
		if line[at] != '"' && line[at] != '\'' && line[at] != '`' {
			continue
		}
		quoted, _, isClosed := strings.Cut(line[at+1:min(at+longestHost, len(line))], line[at:at+1])
		if !isClosed || !strings.Contains(quoted, ".") || strings.Contains(quoted, " ") {
			continue
		}
		host, _ := parseAddress(quoted)
		if host == "" || mailAddress.MatchString(quoted) {
			continue
		}
		before := earlier[max(len(earlier)-lookBack, 0):] + line[max(at-lookBack, 0):at]
		isModule := strings.HasSuffix(before, "require(") || strings.HasSuffix(before, "from ")
		if hasUsualEnding(host) && !isModule || !isFileName(host) && !isIdentifier(host) &&
			beforeHost.MatchString(before) {
			s.addHost(host, number)
		}
	}
}

// parseAddress gives the host of a word, or "". It is sure of one that has a user, a port or a path.
func parseAddress(word string) (host string, isSure bool) {
	match := address.FindStringSubmatch(word)
	if match == nil {
		return "", false
	}
	if _, err := netip.ParseAddr(match[2]); err != nil && strings.Trim(match[2], "0123456789.") == "" {
		return "", false
	}
	return match[2], match[1] != "" || match[3] != ""
}

// hasUsualEnding is true of a name that needs nothing around it to be taken for a host.
func hasUsualEnding(host string) bool {
	return slices.Contains([]string{".com", ".net", ".org", ".io", ".cn", ".xyz", ".edu", ".gov", ".ai", ".dev"},
		path.Ext(host))
}

var camelCase = regexp.MustCompile(`[a-z][A-Z]|^[A-Z][a-z]`)

// isIdentifier is true of a name such as config.serverName. Nobody writes the ending of a host in that way.
func isIdentifier(word string) bool {
	return camelCase.MatchString(strings.TrimPrefix(path.Ext(word), ".")) && !hasUsualEnding(strings.ToLower(word))
}

func isFileName(word string) bool {
	extension := strings.ToLower(path.Ext(word))
	return languages[extension] != "" || slices.Contains([]string{
		".txt", ".md", ".json", ".yaml", ".yml", ".toml", ".xml", ".html", ".csv", ".log", ".zip", ".gz", ".tgz",
		".tar",
		".pem", ".key", ".pub", ".conf", ".cfg", ".env", ".png", ".jpg", ".pdf", ".sql", ".db", ".sqlite", ".bin",
		".out",
	}, extension)
}

// client is a command that reaches a host.
type client struct {
	// fileFlags are the short options whose value is no host, and hostFlag one whose value alone is.
	fileFlags, hostFlag string
	// needsColon is for those that copy, whose other arguments are files. firstOnly ones go on with a command.
	needsColon, firstOnly bool
	// needsPath is for those that name an image, as in HOST/NAME.
	needsPath bool
}

var clients = map[string]client{
	"curl": {fileFlags: "oTdFHAbcDKEuw"}, "wget": {fileFlags: "OoaiPU"},
	"ssh": {fileFlags: "iFEoSl", firstOnly: true}, "sftp": {fileFlags: "ibF", firstOnly: true},
	"mosh": {firstOnly: true},
	"scp":  {needsColon: true}, "rsync": {needsColon: true},
	"nc": {}, "ncat": {}, "netcat": {}, "telnet": {}, "ftp": {}, "ping": {}, "dig": {}, "nslookup": {},
	"psql": {hostFlag: "-h"}, "mysql": {hostFlag: "-h"}, "redis-cli": {hostFlag: "-h"},
	"docker": {needsPath: true, fileFlags: "fv"}, "podman": {needsPath: true, fileFlags: "fv"},
	"openssl": {hostFlag: "-connect"},
}

var clientNames = []string{
	"curl ", "wget ", "ssh ", "ftp ", "mosh ", "scp ", "rsync ", "nc ", "cat ", "telnet ", "ping ", "dig ", "nslookup ",
	"docker ", "podman ", "sql ", "redis-cli ", "openssl ", `curl"`, `wget"`, `ssh"`, "curl'", "wget'", "ssh'",
}

// commandHosts reads a line, with those that continue it, as the words of shell commands. That also finds a command
// in a string or a list of a program.
func (s *scanner) commandHosts(line string, number int) {
	var running *client
	previous, quotes := "", 0
	for word := range strings.FieldsSeq(line) {
		// Outside a shell, a command is text. What stands beside the quotes is code, as in ("ping failed",
		// http.StatusOK).
		quotesHere := strings.Count(word, `"`) + strings.Count(word, "'") + strings.Count(word, "`")
		isCode := s.isScript && !s.expands && quotes > 0 && quotes%2 == 0 && quotesHere == 0
		quotes += quotesHere
		bare := strings.Trim(word[strings.LastIndexAny(word, "([")+1:], "\"'`,;)]\\")
		if found, isClient := clients[path.Base(bare)]; isClient {
			running = &found
		} else if strings.IndexAny(word, "|&<>#") == 0 {
			running = nil
		} else if host := running.hostIn(bare, previous); host != "" && !isCode {
			s.addHost(host, number)
			if running.firstOnly {
				running = nil
			}
		}
		if strings.HasSuffix(word, ";") {
			running = nil
		}
		if bare != "" {
			previous = bare
		}
	}
}

// hostIn is the host that an argument names, or "". The client may be nil.
func (c *client) hostIn(word, previous string) string {
	if c == nil {
		return ""
	}
	host, isSure := parseAddress(strings.TrimPrefix(word, "--host="))
	isShortFlag := len(previous) > 1 && previous[0] == '-' && previous[1] != '-'
	switch {
	case c.hostFlag != "" && previous != c.hostFlag && previous != "--host" && !strings.HasPrefix(word, "--host="),
		c.needsColon && !strings.Contains(word, ":"), c.needsPath && !strings.Contains(word, "/"),
		isShortFlag && strings.Contains(c.fileFlags, previous[len(previous)-1:]),
		slices.Contains([]string{"--output", "--user", "--data", "--upload-file", "--output-document"}, previous),
		!isSure && (isFileName(host) || isIdentifier(host)):
		return ""
	}
	return host
}
