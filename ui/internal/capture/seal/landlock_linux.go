package seal

import (
	"errors"

	"github.com/landlock-lsm/go-landlock/landlock"
	ll "github.com/landlock-lsm/go-landlock/landlock/syscall"
)

// restrict shuts the Unix sockets of programs outside, where the kernel can, since such a program could act for the
// command. Where there is no namespace, it shuts the network too.
func (o orders) restrict() error {
	const firstWithNetwork, firstWithSockets, domainPort = 4, 9, 53
	version, _ := ll.LandlockGetABIVersion() // without Landlock it is below 1
	var config landlock.Config
	var rules []landlock.Rule
	if version >= firstWithSockets {
		// Landlock forbids moves between folders, unless they are handled and allowed.
		config.HandledAccessFS, config.Scoped = ll.AccessFSResolveUnix|ll.AccessFSRefer, ll.ScopeAbstractUnixSocket
		rules = append(rules, landlock.PathAccess(ll.AccessFSRefer, "/"))
		for _, opening := range o.Allowed {
			if opening.Socket != "" {
				rules = append(rules, landlock.PathAccess(ll.AccessFSResolveUnix, opening.Socket).IgnoreIfMissing())
			}
		}
	}
	if o.Kind == Landlock {
		if version < firstWithNetwork {
			return errors.New("it is switched off, or the kernel is older than 6.7")
		}
		config.HandledAccessNet = ll.AccessNetConnectTCP | ll.AccessNetConnectSendUDP
		rules = append(rules, landlock.ConnectTCP(uint16(o.Port)))
		for _, port := range PortsOpenToAll(Landlock, o.Allowed) {
			// The program must look the host up for itself.
			rules = append(rules, landlock.ConnectTCP(port), landlock.ConnectSendUDP(domainPort))
		}
	}
	if rules == nil {
		return nil
	}
	// The best effort is only about UDP, which older kernels cannot restrict.
	return config.BestEffort().Restrict(rules...)
}
