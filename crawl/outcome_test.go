package crawl

import (
	"bytes"
	"compress/gzip"
	"io"
	"net/http"
	"strings"
	"testing"

	"github.com/robotsvm/robotsvm"
)

// reasonFor returns the reason for the verdict on /private after o.
func reasonFor(t *testing.T, o Outcome) robotsvm.Reason {
	t.Helper()
	result, err := Policy{Token: "a"}.Interpret(o, Result{})
	if err != nil {
		t.Fatal(err)
	}
	return result.Rules.Decide("/private").Reason
}

func TestStatusRanges(t *testing.T) {
	for want, statuses := range map[robotsvm.Reason][]int{
		robotsvm.ReasonRule:        {200, 203, 299},
		robotsvm.ReasonUnavailable: {300, 400, 428, 430, 499},
		robotsvm.ReasonUnreachable: {-1, 0, 100, 103, 199, 429, 500, 599, 600, 999},
	} {
		for _, status := range statuses {
			o := Outcome{Status: status, Header: http.Header{"Location": {"/x"}}, Body: []byte(robots)}
			if got := reasonFor(t, o); got != want || o.Failed() != (want == robotsvm.ReasonUnreachable) || o.IsRedirect() != (status == 300) {
				t.Errorf("status %d: got %v, failed %v, redirect %v", status, got, o.Failed(), o.IsRedirect())
			}
			if o.Err = io.ErrUnexpectedEOF; reasonFor(t, o) != robotsvm.ReasonUnreachable || o.IsRedirect() {
				t.Errorf("status %d with an error is no failure", status)
			}
		}
	}
}

func TestContentEncodings(t *testing.T) {
	var packed bytes.Buffer
	w := gzip.NewWriter(&packed)
	io.WriteString(w, robots)
	w.Close()
	for _, c := range []struct {
		body, encodings string
		want            robotsvm.Reason
	}{
		{packed.String(), "gzip x-gzip GZIP X-Gzip", robotsvm.ReasonRule},
		{robots, "identity UTF-8 none", robotsvm.ReasonRule},
		{robots, "gzip x-gzip br zstd deflate compress BR", robotsvm.ReasonUnreachable},
		{packed.String()[:packed.Len()-4], "gzip", robotsvm.ReasonUnreachable},
	} {
		for encoding := range strings.FieldsSeq(c.encodings) {
			resp := &http.Response{StatusCode: 200, Header: http.Header{"Content-Encoding": {encoding}}, Body: io.NopCloser(strings.NewReader(c.body))}
			if got := reasonFor(t, Policy{}.Read(resp)); got != c.want {
				t.Errorf("%.4q as %s: got %v, want %v", c.body, encoding, got, c.want)
			}
		}
	}
}
