package seal

import (
	"encoding/json"
	"net/netip"
	"os"
	"os/exec"
	"sync"
	"syscall"
	"time"

	"golang.org/x/sys/unix"
)

const (
	// helperName is the name under which this program is started to be the helper.
	helperName = "skillscope-seal"
	// controlSocket is the helper's line to the program that started it.
	controlSocket = 3
)

// orders are the helper's first argument. The command follows.
type orders struct {
	Kind Kind
	// Port is that of our server, on 127.0.0.1.
	Port    int
	Allowed []Opening
	// Forwarded and NameServers are the addresses that must answer inside a namespace.
	Forwarded   []netip.AddrPort
	NameServers []netip.Addr

	names addressBook
}

// message is what the helper says on the control socket.
type message struct {
	Step  step
	Error string
}

type step int

const (
	// The first three come with a socket.
	serverSocket step = iota
	forwardedSocket
	nameSocket
	notSealed
	notStarted
	started
)

// Go cannot run code between fork and exec, so the seal is set by a copy of this program. It takes over here, before
// main, so that any program that links this package can be the helper, its tests too.
func init() {
	var o orders
	if len(os.Args) > 2 && os.Args[0] == helperName && json.Unmarshal([]byte(os.Args[1]), &o) == nil {
		os.Exit(o.carryOut(os.Args[2:]))
	}
}

func say(what step, failure error, sockets ...int) error {
	said := message{Step: what}
	if failure != nil {
		said.Error = failure.Error()
	}
	text, _ := json.Marshal(said) // it holds a number and a string
	var rights []byte
	if sockets != nil {
		rights = unix.UnixRights(sockets...)
	}
	return unix.Sendmsg(controlSocket, text, rights, nil, unix.MSG_NOSIGNAL)
}

// carryOut returns the command's exit status.
func (o orders) carryOut(args []string) int {
	unix.CloseOnExec(controlSocket)
	if err := o.seal(); err != nil {
		_ = say(notSealed, err) // there is nobody else to tell
		return 1
	}
	// An orphan now becomes our child, so none gets away by leaving its session or clearing its environment.
	err := unix.Prctl(unix.PR_SET_CHILD_SUBREAPER, 1, 0, 0, 0)
	cmd := exec.Command(args[0], args[1:]...)
	cmd.Stdin, cmd.Stdout, cmd.Stderr = os.Stdin, os.Stdout, os.Stderr
	cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true, Pdeathsig: syscall.SIGKILL}
	if err == nil {
		err = cmd.Start()
	}
	if err != nil {
		_ = say(notStarted, err)
		return 1
	}
	_ = say(started, nil)
	// No process is asked twice, since many take a second signal as an order to skip their clean-up.
	askToEnd := sync.OnceValue(askDescendantsToEnd)
	go func() {
		// The socket closes when the run is cancelled, and also when skillscope is killed.
		_, _ = os.NewFile(controlSocket, "control").Read(make([]byte, 1))
		time.Sleep(time.Until(askToEnd()))
		_ = cmd.Process.Kill()
	}()
	status := awaitExit(cmd.Process.Pid)
	endDescendants(askToEnd())
	return status
}

func (o orders) seal() error {
	if o.Kind == Namespace {
		if err := o.furnishNamespace(); err != nil {
			return err
		}
	}
	if o.Kind == Open {
		return nil
	}
	return o.restrict()
}

// awaitExit also collects the orphans that end in the meantime.
func awaitExit(pid int) int {
	const bySignal = 128
	for {
		var status unix.WaitStatus
		switch ended, err := unix.Wait4(-1, &status, 0, nil); {
		case err == unix.EINTR, err == nil && ended != pid:
		case err != nil:
			return 1
		case status.Signaled():
			return bySignal + int(status.Signal())
		default:
			return status.ExitStatus()
		}
	}
}
