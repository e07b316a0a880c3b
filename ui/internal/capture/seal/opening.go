package seal

import (
	"fmt"
	"net"
	"net/netip"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

// Opening is one place that the command may reach.
type Opening struct {
	// Host is in lower case. Port is 0 where none was named.
	Host string
	Port uint16
	// Socket is the path of a Unix socket, in place of both.
	Socket string
}

var hostName = regexp.MustCompile(`^\w([\w.-]*\w)?$`)

// ParseOpening reads HOST, HOST:PORT or the absolute path of a Unix socket.
func ParseOpening(text string) (Opening, error) {
	if strings.HasPrefix(text, "/") {
		return Opening{Socket: text}, nil
	}
	host, port, err := net.SplitHostPort(text)
	number, badPort := strconv.ParseUint(port, 10, 16)
	if err != nil {
		host, badPort = strings.Trim(text, "[]"), nil
	}
	if _, notAddress := netip.ParseAddr(host); badPort != nil || notAddress != nil && !hostName.MatchString(host) {
		return Opening{}, fmt.Errorf("write HOST or HOST:PORT, as in db.internal:5432, not %q", text)
	}
	return Opening{Host: strings.ToLower(host), Port: uint16(number)}, nil
}

func (o Opening) admits(host, port string) bool {
	return o.Host != "" && o.Host == host && (o.Port == 0 || strconv.Itoa(int(o.Port)) == port)
}

// PortsOpenToAll are the ports that a seal must open to every host, if it knows ports and no hosts.
// Those of the web stay shut, since every model provider uses them. A program reaches them through our proxy.
func PortsOpenToAll(kind Kind, allowed []Opening) (ports []uint16) {
	for _, o := range allowed {
		if (kind == Landlock || kind == Sandbox) && !slices.Contains([]uint16{0, 80, 443}, o.Port) {
			ports = append(ports, o.Port)
		}
	}
	return ports
}
