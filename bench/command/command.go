// Package command runs git and go for the harness and the fuzz campaign.
package command

import (
	"bytes"
	"fmt"
	"os/exec"
	"strings"
)

// Output runs a program and returns what it printed, trimmed. An error includes
// what it wrote to standard error.
func Output(program string, args ...string) (string, error) {
	var stderr bytes.Buffer
	cmd := exec.Command(program, args...)
	cmd.Stderr = &stderr
	out, err := cmd.Output()
	if err != nil {
		return "", fmt.Errorf("%s: %w: %s", cmd, err, bytes.TrimSpace(stderr.Bytes()))
	}
	return strings.TrimSpace(string(out)), nil
}
