package seal

import (
	"context"
	"errors"
	"fmt"
	"os/exec"
	"strings"

	"github.com/skillscope/skillscope/loader/hostpath"
)

// trySandbox runs a sandbox around a program that does nothing. The sandbox refuses a profile that it cannot read, and
// any profile inside another sandbox, with an exit status that could not be told from one of the user's command.
func trySandbox(ctx context.Context, args []string) error {
	output, err := exec.CommandContext(ctx, args[0], args[1:]...).CombinedOutput()
	switch said := strings.TrimSpace(string(output)); {
	case err == nil || ctx.Err() != nil:
		return ctx.Err()
	case said != "":
		return unavailableError{errors.New(said)}
	}
	return unavailableError{err}
}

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
			// The sandbox sees a path with its links resolved, and on macOS /tmp and /var are links.
			socket := hostpath.RealOnceMade(o.Socket)
			allow(`(literal "` + strings.NewReplacer(`\`, `\\`, `"`, `\"`).Replace(socket) + `")`)
		}
	}
	return strings.Join(rules, "\n")
}
