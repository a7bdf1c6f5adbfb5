package main

import (
	"cmp"
	"errors"
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"github.com/robotsvm/robotsvm"
	"github.com/robotsvm/robotsvm/cmd/internal/explain"
)

// An expectation is the flag --expect, with how it has fared.
type expectation struct {
	verdict      string // "" if the flag is not given
	held, failed int
}

func (e *expectation) String() string { return e.verdict }

func (e *expectation) Type() string { return "VERDICT" }

// Set refuses a second value, which would silently replace the first for all URLs.
func (e *expectation) Set(verdict string) error {
	if e.verdict != "" {
		return errors.New("it holds for all URLs, so run check once for each verdict")
	}
	if e.verdict = strings.ToLower(verdict); e.verdict != "allowed" && e.verdict != "disallowed" {
		return errors.New("use allowed or disallowed")
	}
	return nil
}

// maxFailuresShown keeps a sitemap that is blocked whole from flooding a log.
const maxFailuresShown = 20

func (e *expectation) note(cmd *cobra.Command, url, agent string, d *robotsvm.Decision) {
	verdict := explain.Verdict(d)
	if verdict == e.verdict {
		e.held++
		return
	}
	if e.failed++; e.failed <= maxFailuresShown {
		grounds := cmp.Or(explain.Grounds(d), "no rule matches")
		if d.Line != 0 {
			grounds = fmt.Sprintf("line %d: %s", d.Line, d.Text)
		}
		complain(cmd, fmt.Errorf("%.300s is %s for %s (%.300s)", url, verdict, agent, grounds))
	}
}

// conclude sums up any failures. It is an error if nothing was checked.
func (e *expectation) conclude(cmd *cobra.Command) (exitStatus, error) {
	switch {
	case e.failed > 0:
		complain(cmd, fmt.Errorf("%d of %d verdicts are not %s", e.failed, e.failed+e.held, e.verdict))
		return exitNegative, nil
	case e.held == 0:
		return exitError, errors.New("there is no URL to check, so --expect would assert nothing")
	}
	return 0, nil
}
