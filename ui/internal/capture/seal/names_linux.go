package seal

import (
	"context"
	"net"
	"net/netip"
	"os"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"golang.org/x/net/dns/dnsmessage"
)

// addressBook has the addresses of the hosts that are allowed.
type addressBook map[string][]netip.Addr

// resolveOpenings gives no address to a host that cannot be looked up. The proxy reports that when it is asked.
func resolveOpenings(ctx context.Context, allowed []Opening) addressBook {
	ctx, stop := context.WithTimeout(ctx, 5*time.Second)
	defer stop()
	book := addressBook{}
	for _, o := range allowed {
		if o.Host != "" && book[o.Host] == nil {
			addresses, _ := net.DefaultResolver.LookupNetIP(ctx, "ip", o.Host)
			book[o.Host] = []netip.Addr{}
			for _, address := range addresses {
				book[o.Host] = append(book[o.Host], address.Unmap())
			}
		}
	}
	return book
}

// usualPorts are those of the web, and of the databases and stores that an agent keeps its state in.
var usualPorts = []uint16{80, 443, 1433, 1521, 3306, 5432, 6333, 6379, 8000, 8080, 8443, 9000, 9200, 27017}

// forwarded lists what must answer inside the namespace. A socket has one port, so for a host without one we take
// the usual ports, and those at which this machine listens, in case it is that host.
func (book addressBook) forwarded(allowed []Opening) (all []netip.AddrPort) {
	for _, o := range allowed {
		ports := []uint16{o.Port}
		if o.Port == 0 {
			ports = slices.Concat(usualPorts, listeningPorts())
		}
		for _, address := range book[o.Host] {
			for _, port := range ports {
				all = append(all, netip.AddrPortFrom(address, port))
			}
		}
	}
	slices.SortFunc(all, netip.AddrPort.Compare)
	return slices.Compact(all)
}

var (
	listeningSocket = regexp.MustCompile(`:([0-9A-F]{4}) 0+:0000 0A `)
	nameServerLine  = regexp.MustCompile(`(?m)^\s*nameserver\s+(\S+)`)
)

func listeningPorts() (ports []uint16) {
	for _, table := range []string{"/proc/net/tcp", "/proc/net/tcp6"} {
		text, _ := os.ReadFile(table) // without it, only the usual ports are open
		for _, match := range listeningSocket.FindAllSubmatch(text, -1) {
			port, _ := strconv.ParseUint(string(match[1]), 16, 16)
			ports = append(ports, uint16(port))
		}
	}
	return ports
}

// nameServers are the addresses at which the command will look up names.
func nameServers() []netip.Addr {
	servers := []netip.Addr{netip.AddrFrom4([4]byte{127, 0, 0, 1})}
	text, _ := os.ReadFile("/etc/resolv.conf") // without it, resolvers ask this machine
	for _, match := range nameServerLine.FindAllSubmatch(text, -1) {
		if address, err := netip.ParseAddr(string(match[1])); err == nil && !slices.Contains(servers, address) {
			servers = append(servers, address)
		}
	}
	return servers
}

// answerNames is the name server inside the namespace. It passes no question on, since a name can carry a secret.
func (g *gate) answerNames(socket net.PacketConn, book addressBook) {
	context.AfterFunc(g.ctx, func() { _ = socket.Close() })
	packet := make([]byte, 1500)
	for {
		size, asker, err := socket.ReadFrom(packet)
		if err != nil {
			return
		}
		var query dnsmessage.Message
		if query.Unpack(packet[:size]) != nil || len(query.Questions) != 1 {
			continue
		}
		if reply, err := g.answer(query, book).Pack(); err == nil {
			_, _ = socket.WriteTo(reply, asker) // it asks again
		}
	}
}

func (g *gate) answer(query dnsmessage.Message, book addressBook) *dnsmessage.Message {
	question := query.Questions[0]
	reply := &dnsmessage.Message{
		Header:    dnsmessage.Header{ID: query.ID, Response: true, RecursionAvailable: true},
		Questions: query.Questions,
	}
	name := strings.ToLower(strings.TrimSuffix(question.Name.String(), "."))
	addresses, isAllowed := book[name]
	if !isAllowed {
		reply.RCode = dnsmessage.RCodeNameError
		if question.Type == dnsmessage.TypeA && !book.isHarmless(name) {
			g.noteRefused(name)
		}
	}
	for _, address := range addresses {
		if address.Is4() && question.Type == dnsmessage.TypeA {
			reply.Answers = append(reply.Answers, dnsmessage.Resource{
				Header: dnsmessage.ResourceHeader{Name: question.Name, Class: question.Class},
				Body:   &dnsmessage.AResource{A: address.As4()},
			})
		}
	}
	return reply
}

// isHarmless is true of this machine's own name and of an allowed one, with or without a search domain.
func (book addressBook) isHarmless(name string) bool {
	own, _ := os.Hostname()
	isIt := func(host string) bool { return strings.HasPrefix(name+".", strings.ToLower(host)+".") }
	for host := range book {
		if isIt(host) {
			return true
		}
	}
	return isIt(own) || isIt("localhost")
}
