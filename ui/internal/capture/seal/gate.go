package seal

import (
	"cmp"
	"context"
	"io"
	"net"
	"net/http"
	"net/http/httputil"
	"slices"
	"strings"
	"sync"
)

// gate is all that the command can reach. It is our server, and also a proxy that passes on what is allowed. The
// proxy is no part of the seal: it lets programs reach an opening by name, and lets us learn what they wanted.
type gate struct {
	ctx     context.Context
	server  http.Handler
	address string
	allowed []Opening

	mutex   sync.Mutex
	refused []string
}

func (g *gate) variables() (env []string) {
	for _, name := range []string{"HTTP_PROXY", "HTTPS_PROXY", "ALL_PROXY"} {
		env = append(env, name+"=http://"+g.address, strings.ToLower(name)+"=http://"+g.address)
	}
	return append(env, "NO_PROXY=127.0.0.1,localhost", "no_proxy=127.0.0.1,localhost",
		// A daemon would run the container outside the seal.
		"DOCKER_HOST=unix:///sealed-by-skillscope", "CONTAINER_HOST=unix:///sealed-by-skillscope")
}

func (g *gate) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	if r.URL.Host == "" || r.URL.Host == g.address && r.Method != http.MethodConnect {
		g.server.ServeHTTP(w, r)
		return
	}
	host, port := strings.ToLower(strings.TrimSuffix(r.URL.Hostname(), ".")), cmp.Or(r.URL.Port(), "80")
	isAllowed := slices.ContainsFunc(g.allowed, func(o Opening) bool { return o.admits(host, port) })
	switch {
	case !isAllowed && r.URL.Host != g.address:
		g.noteRefused(strings.TrimSuffix(strings.TrimSuffix(net.JoinHostPort(host, port), ":443"), ":80"))
		http.Error(w, "skillscope capture keeps this command off the network; --allow "+host+" opens this host",
			http.StatusForbidden)
	case r.Method == http.MethodConnect:
		g.tunnel(w, r.URL.Host)
	default:
		(&httputil.ReverseProxy{Rewrite: func(*httputil.ProxyRequest) {}}).ServeHTTP(w, r)
	}
}

func (g *gate) tunnel(w http.ResponseWriter, address string) {
	far, err := new(net.Dialer).DialContext(g.ctx, "tcp", address)
	if err != nil {
		http.Error(w, err.Error(), http.StatusBadGateway)
		return
	}
	defer far.Close()
	near, buffered, err := http.NewResponseController(w).Hijack()
	if err != nil {
		return
	}
	defer near.Close()
	if _, err := io.WriteString(near, "HTTP/1.1 200 OK\r\n\r\n"); err == nil {
		g.relay(near, buffered, far)
	}
}

// relay copies both ways, until both sides have finished or the run ends. It reads the near side through a reader.
func (g *gate) relay(near net.Conn, fromNear io.Reader, far net.Conn) {
	defer context.AfterFunc(g.ctx, func() { _, _ = near.Close(), far.Close() })()
	pass := func(to net.Conn, from io.Reader) {
		_, _ = io.Copy(to, from) // either end learns of a failure when its connection closes
		if tcp, ok := to.(*net.TCPConn); ok {
			_ = tcp.CloseWrite()
		}
	}
	var both sync.WaitGroup
	both.Go(func() { pass(far, fromNear) })
	pass(near, far)
	both.Wait()
}

func (g *gate) noteRefused(host string) {
	const most, longest = 50, 260
	g.mutex.Lock()
	defer g.mutex.Unlock()
	if !slices.Contains(g.refused, host) && len(g.refused) < most && len(host) <= longest {
		g.refused = append(g.refused, host)
	}
}

// refusedHosts leaves out the names that a resolver has made by adding its search domains to another.
func (g *gate) refusedHosts() []string {
	g.mutex.Lock()
	defer g.mutex.Unlock()
	return slices.DeleteFunc(slices.Sorted(slices.Values(g.refused)), func(host string) bool {
		return slices.ContainsFunc(g.refused, func(shorter string) bool { return strings.HasPrefix(host, shorter+".") })
	})
}
