package peer

import (
	"bufio"
	"context"
	"io"
	"os/exec"
	"strings"
	"time"

	"github.com/robotsvm/robotsvm/bench/command"
)

// maxMessage bounds the text that is kept of a refusal or of standard error.
const maxMessage = 1 << 20

// A process is one run of an engine, which is trusted neither to read, nor to write, nor to stop writing.
type process struct {
	cmd    *exec.Cmd
	cancel context.CancelFunc
	stdin  io.Writer
	stdout *bufio.Reader
	stderr tail // to be read after kill
}

// A tail keeps the end of what is written to it.
type tail []byte

func (t *tail) Write(p []byte) (int, error) {
	*t = append(*t, p...)
	*t = (*t)[max(0, len(*t)-maxMessage):]
	return len(p), nil
}

func startProcess(ctx context.Context, args []string) (_ *process, err error) {
	p := new(process)
	ctx, p.cancel = context.WithCancel(ctx)
	p.cmd = command.New(ctx, args[0], args[1:]...)
	p.cmd.Stderr = &p.stderr
	stdout, err := p.cmd.StdoutPipe()
	if err == nil {
		p.stdin, err = p.cmd.StdinPipe()
	}
	if err == nil {
		err = p.cmd.Start()
	}
	if err != nil {
		p.cancel()
		return nil, err
	}
	p.stdout = bufio.NewReader(stdout)
	return p, nil
}

// kill also closes the pipes, which ends the goroutines of an exchange.
func (p *process) kill() {
	p.cancel()
	p.cmd.Wait() // its state is in cmd
}

// exchange writes request and reads one line of up to longest bytes. After an error,
// which is ErrHung, ErrCrashed or ErrRubbish, the process is only fit to be killed.
func (p *process) exchange(request []byte, longest int, limit time.Duration) (string, error) {
	type reply struct {
		line string
		err  error
	}
	replies, written := make(chan reply, 1), make(chan struct{})
	go func() {
		p.stdin.Write(request) // if this fails, so does the reading
		close(written)
	}()
	go func() {
		line, err := p.readLine(longest)
		replies <- reply{line, err}
	}()
	select {
	case r := <-replies:
		if r.err == nil {
			select {
			case <-written:
			case <-time.After(min(limit, time.Second)):
				r.err = ErrRubbish // it spoke before it had read the job
			}
		}
		return r.line, r.err
	case <-time.After(limit):
		return "", ErrHung
	}
}

func (p *process) readLine(longest int) (string, error) {
	var line []byte
	for len(line) <= longest {
		part, err := p.stdout.ReadSlice('\n')
		line = append(line, part...)
		if err == bufio.ErrBufferFull {
			continue
		} else if err != nil {
			return "", ErrCrashed
		}
		if more, _ := p.stdout.Peek(p.stdout.Buffered()); len(more) > 0 { // it would pass for the next reply
			return string(append(line, more...)), ErrRubbish
		}
		return strings.TrimRight(string(line), "\r\n"), nil
	}
	return string(line), ErrRubbish
}
