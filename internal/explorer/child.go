package explorer

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"runtime"
	"time"

	"github.com/cil/cil/internal/input"
)

// An outcome is how a program ended.
type outcome struct {
	Stdout  string `json:"stdout"`
	Stderr  string `json:"stderr"`
	Status  int    `json:"status"`
	Stopped string `json:"stopped,omitempty"` // the limit that it reached
}

// start has a command of cil run the text, in an empty folder, and waits for it.
func (p *playground) start(ctx context.Context, text []byte, room int, args ...string) (*outcome, error) {
	p.running.Lock()
	defer p.running.Unlock()
	folder, err := os.MkdirTemp("", "cil-playground-")
	if err != nil {
		return nil, err
	}
	defer func() { _ = os.RemoveAll(folder) }() // The system cleans up what is left.

	ctx, stop := context.WithCancelCause(ctx)
	defer stop(nil)
	defer time.AfterFunc(p.limits.Time, func() { stop(fmt.Errorf("it ran for more than %v", p.limits.Time)) }).Stop()
	overflow := func() { stop(fmt.Errorf("it wrote more than %d KB", room>>10)) }
	stdout, stderr := &cappedBuffer{room: room, overflow: overflow}, &cappedBuffer{room: room, overflow: overflow}

	cmd := exec.CommandContext(ctx, p.command, append(args, input.Stdin)...)
	cmd.Dir, cmd.Stdout, cmd.Stderr, cmd.WaitDelay = folder, stdout, stderr, time.Second
	cmd.Env = append(os.Environ(), fmt.Sprintf("DOTNET_GCHeapHardLimit=%x", p.limits.Heap))
	if err := p.feed(cmd, text); err != nil {
		return nil, err
	}
	ended := &outcome{Stdout: stdout.buffer.String(), Stderr: stderr.buffer.String(), Status: cmd.ProcessState.ExitCode()}
	if cause := context.Cause(ctx); cause != nil {
		ended.Stopped = cause.Error()
	}
	return ended, nil
}

// feed starts a command, and gives it the text only once its limits are set.
func (p *playground) feed(cmd *exec.Cmd, text []byte) error {
	stdin, err := cmd.StdinPipe()
	if err != nil {
		return err
	}
	runtime.LockOSThread() // Linux ends the child with the thread that started it.
	defer runtime.UnlockOSThread()
	isolate(cmd)
	if err := cmd.Start(); err != nil {
		return err
	}
	if err = limitMemory(cmd.Process, p.limits.Heap); err == nil {
		_, _ = stdin.Write(text) // If the child has died, its outcome says so.
	}
	_ = stdin.Close()
	_ = cmd.Wait() // ProcessState has the status.
	killDescendants(cmd.Process)
	if cmd.ProcessState == nil {
		return errors.New("the program's process was lost")
	}
	return err
}

// A cappedBuffer keeps the start of what it is given, and reports when there is more.
type cappedBuffer struct {
	buffer   bytes.Buffer
	room     int
	overflow func()
}

func (b *cappedBuffer) Write(data []byte) (int, error) {
	kept := min(len(data), b.room-b.buffer.Len())
	b.buffer.Write(data[:kept])
	if kept < len(data) {
		b.overflow()
	}
	return len(data), nil
}
