//go:build conformance && linux

package programs

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"time"

	"golang.org/x/sys/unix"

	"github.com/skillscope/skillscope/ui/internal/fixture"
)

const (
	// sandboxFlag makes the test binary the first process of a sandbox.
	sandboxFlag = "-be-the-sandbox"
	// patience only ends a program that hangs.
	patience = 3 * time.Minute
)

// session is what happens in one sandbox.
type session struct {
	// Root holds home, tmp and etc, which stands in for /etc.
	Root, Dir string
	Env       []string
	// Commands run one after another.
	Commands [][]string
	// Until ends a command as soon as it has sent a request that holds this text.
	Until   string
	Replies map[string]string
	// Call and Stalls are as a program has them.
	Call   string
	Stalls bool
	// Script has the replies of a whole conversation, and Otherwise answers each request that it does not.
	Script    []step
	Otherwise string
	// Typed, if set, is what a person types into the first command, which then runs in a terminal.
	Typed []typing
}

// outcome is what one command did.
type outcome struct {
	Stdout, Stderr string
	// Status is -1 if the command was ended from outside.
	Status   int
	Requests []request
}

// run holds the session in namespaces of its own: a network with loopback alone, a private /etc, and processes that
// all end with it. There is no way to run without them.
func (s session) run(t *testing.T) (outcomes []outcome) {
	t.Helper()
	self, err := os.Executable()
	fixture.Must(t, err)
	input, err := json.Marshal(s)
	fixture.Must(t, err)
	var complaints strings.Builder
	cmd := exec.CommandContext(t.Context(), self, sandboxFlag)
	cmd.Env, cmd.Stdin, cmd.Stderr = []string{}, bytes.NewReader(input), &complaints
	cmd.SysProcAttr = &syscall.SysProcAttr{Cloneflags: unix.CLONE_NEWNET | unix.CLONE_NEWNS | unix.CLONE_NEWPID}
	if os.Geteuid() != 0 {
		cmd.SysProcAttr.Cloneflags |= unix.CLONE_NEWUSER
		cmd.SysProcAttr.UidMappings = []syscall.SysProcIDMap{{HostID: os.Geteuid(), Size: 1}}
		cmd.SysProcAttr.GidMappings = []syscall.SysProcIDMap{{HostID: os.Getegid(), Size: 1}}
	}
	output, err := cmd.Output()
	if err != nil {
		t.Fatalf("real agents run only in a sandbox, which needs root or user namespaces: %v\n%s", err, &complaints)
	}
	fixture.Must(t, json.Unmarshal(output, &outcomes))
	return outcomes
}

func sandboxMain() int {
	if err := serveSession(); err != nil {
		fmt.Fprintln(os.Stderr, err)
		return 1
	}
	return 0
}

func serveSession() error {
	var s session
	if err := json.NewDecoder(os.Stdin).Decode(&s); err != nil {
		return err
	}
	if err := isolate(s.Root); err != nil {
		return err
	}
	recorder, err := listen(s)
	if err != nil {
		return err
	}
	outcomes := make([]outcome, len(s.Commands))
	for i, command := range s.Commands {
		if i == 0 && s.Typed != nil {
			outcomes[i], err = s.interact(command, recorder)
		} else {
			outcomes[i], err = s.execute(command, recorder)
		}
		if err != nil {
			return err
		}
	}
	return json.NewEncoder(os.Stdout).Encode(outcomes)
}

// isolate first makes sure that it is in new namespaces, since its mounts would otherwise cover the machine's own.
func isolate(root string) error {
	interfaces, err := net.Interfaces()
	if err != nil {
		return err
	}
	for _, device := range interfaces {
		if device.Flags&net.FlagUp != 0 {
			return fmt.Errorf("the network is not a new one: %s is up", device.Name)
		}
	}
	if os.Getpid() != 1 {
		return errors.New("this is not the first process of a sandbox")
	}
	if err := unix.Mount("", "/", "", unix.MS_REC|unix.MS_PRIVATE, ""); err != nil {
		return fmt.Errorf("making mounts private: %w", err)
	}
	if err := unix.Mount(filepath.Join(root, "etc"), "/etc", "", unix.MS_BIND, ""); err != nil {
		return fmt.Errorf("covering /etc: %w", err)
	}
	if err := unix.Mount("proc", "/proc", "proc", unix.MS_NOSUID|unix.MS_NODEV|unix.MS_NOEXEC, ""); err != nil {
		return fmt.Errorf("mounting /proc: %w", err)
	}
	return raiseLoopback()
}

func raiseLoopback() error {
	socket, err := unix.Socket(unix.AF_INET, unix.SOCK_DGRAM|unix.SOCK_CLOEXEC, 0)
	if err != nil {
		return err
	}
	defer unix.Close(socket)
	loopback, err := unix.NewIfreq("lo")
	if err != nil {
		return err
	}
	loopback.SetUint16(unix.IFF_UP)
	return unix.IoctlIfreq(socket, unix.SIOCSIFFLAGS, loopback)
}

func (s session) execute(command []string, recorder *recorder) (outcome, error) {
	ctx, stop := context.WithTimeout(context.Background(), patience)
	defer stop()
	recorder.begin(s.Until, stop)
	var stdout, stderr strings.Builder
	cmd := exec.CommandContext(ctx, command[0], command[1:]...)
	cmd.Dir, cmd.Env, cmd.Stdout, cmd.Stderr = s.Dir, append([]string{}, s.Env...), &stdout, &stderr
	cmd.SysProcAttr = &syscall.SysProcAttr{Setsid: true}
	cmd.Cancel = func() error { return unix.Kill(-cmd.Process.Pid, unix.SIGKILL) }
	cmd.WaitDelay = time.Second // a helper process may keep the pipes open
	if err := cmd.Run(); cmd.ProcessState == nil {
		return outcome{}, err
	}
	if errors.Is(ctx.Err(), context.DeadlineExceeded) {
		return outcome{}, fmt.Errorf("%q did not end in %v:\n%s", command, patience, &stderr)
	}
	return outcome{stdout.String(), stderr.String(), cmd.ProcessState.ExitCode(), recorder.end()}, nil
}

func TestConformanceOfTheSandbox(t *testing.T) {
	t.Setenv("NOT_FOR_AGENTS", "1")
	s := setup{files: map[string]string{"etc/agent/settings": "ours\n"}}.layOut(t)
	s.Commands = [][]string{{"/usr/bin/env"}, {"/bin/ls", "/etc"}, {"/bin/readlink", "/proc/self/ns/net"}}
	outcomes := s.run(t)
	if env := outcomes[0].Stdout; strings.Contains(env, "NOT_FOR_AGENTS") || !strings.Contains(env, "HOME="+s.Root) {
		t.Errorf("the environment is\n%s", env)
	}
	if etc := outcomes[1].Stdout; etc != "agent\ngroup\nhosts\npasswd\n" {
		t.Errorf("/etc holds\n%s", etc)
	}
	outside, err := os.Readlink("/proc/self/ns/net")
	fixture.Must(t, err)
	if inside := strings.TrimSpace(outcomes[2].Stdout); inside == outside || inside == "" {
		t.Errorf("the network is %q inside and %q outside", inside, outside)
	}
}
