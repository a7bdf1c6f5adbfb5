package peer

import (
	"bufio"
	"encoding/hex"
	"errors"
	"fmt"
	"io"
	"math"
	"strconv"
	"strings"
	"time"
)

// A Reader reads a file for one crawler, and returns the function that gives its verdicts on URLs.
type Reader func(robots []byte, token string) (allowed func(url string) bool, err error)

// Serve speaks the protocol for an engine in Go, until in ends.
func Serve(in io.Reader, out io.Writer, name string, read Reader) error {
	var job servedJob
	lines := bufio.NewScanner(in)
	lines.Buffer(nil, math.MaxInt)
	_, err := fmt.Fprintln(out, "engine 1", name)
	for err == nil && lines.Scan() {
		verb, rest, _ := strings.Cut(lines.Text(), " ")
		first, rest, _ := strings.Cut(rest, " ")
		number, badNumber := strconv.Atoi(first)
		switch loop := Loop(verb); {
		case verb == "file":
			var robots []byte
			robots, err = hex.DecodeString(rest)
			job.files = append(job.files, File{first, robots})
		case verb == "url" && badNumber == nil && 0 <= number && number < len(job.files):
			job.asked, job.urls = append(job.asked, number), append(job.urls, rest)
		case (loop == Match || loop == Read) && badNumber == nil:
			reply, refusal := job.run(read, loop, number)
			if refusal != nil {
				reply = "error " + strings.Join(strings.Fields(refusal.Error()), " ")
			}
			_, err = fmt.Fprintln(out, reply)
			job = servedJob{}
		default:
			err = fmt.Errorf("bad request %s", excerpt(lines.Text()))
		}
	}
	return errors.Join(err, lines.Err())
}

// A servedJob holds its questions in the form that is quickest to loop over.
type servedJob struct {
	files []File
	asked []int // the file of each URL
	urls  []string
}

func (job *servedJob) run(read Reader, loop Loop, laps int) (reply string, err error) {
	rules := make([]func(string) bool, len(job.files))
	for i, f := range job.files {
		if rules[i], err = read(f.Robots, f.Token); err != nil {
			return "", err
		}
	}
	allowed := make([]bool, len(job.urls))
	var start time.Time
	for lap := range 1 + laps {
		for i, n := range job.asked {
			if loop == Read {
				if rules[n], err = read(job.files[n].Robots, job.files[n].Token); err != nil {
					return "", err
				}
			}
			allowed[i] = rules[n](job.urls[i])
		}
		if lap == 0 {
			start = time.Now()
		}
	}
	line := fmt.Appendf(nil, "%d ", time.Since(start).Nanoseconds())
	for _, ok := range allowed {
		sign := byte('-')
		if ok {
			sign = '+'
		}
		line = append(line, sign)
	}
	return string(line), nil
}
