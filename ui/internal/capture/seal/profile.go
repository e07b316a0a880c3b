package seal

import (
	"fmt"
	"strings"
)

// sandboxProfile is for macOS. Its language knows two hosts: this machine, and any. Of two rules, the later counts.
func sandboxProfile(port int, allowed []Opening) string {
	rules := []string{"(version 1)", "(allow default)", "(deny network-outbound)"}
	allow := func(place string) { rules = append(rules, "(allow network-outbound "+place+")") }
	allow(fmt.Sprintf(`(remote tcp "localhost:%d")`, port))
	for _, port := range PortsOpenToAll(Sandbox, allowed) {
		allow(fmt.Sprintf(`(remote tcp "*:%d")`, port))
		// The program must look the host up for itself.
		allow(`(literal "/private/var/run/mDNSResponder")`)
	}
	for _, o := range allowed {
		if o.Socket != "" {
			allow(`(literal "` + strings.NewReplacer(`\`, `\\`, `"`, `\"`).Replace(o.Socket) + `")`)
		}
	}
	return strings.Join(rules, "\n")
}
