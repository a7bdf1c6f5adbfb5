package page

import (
	"encoding/json"
	"strings"
	"testing"
)

func TestLongResultsSayWhatIsLeftOut(t *testing.T) {
	long := "/" + strings.Repeat("é", 2*shownText)
	a, err := test(t.Context(), question{mode: "standard", token: " a ", urls: long + "\n\nx",
		robots: "User-agent: *\nAllow: " + long + strings.Repeat("\nDisallow: /", shownMatches+1)})
	if err != nil || len(a.Results) != 2 {
		t.Fatalf("got %+v, %v", a, err)
	}
	if r := a.Results[0]; !r.Allowed || len(r.Matches) != shownMatches || r.MoreMatches != 2 || !strings.HasSuffix(r.Rule, "é…") {
		t.Errorf("got %+v", r)
	}
	if r := a.Results[1]; r.Verdict != "invalid" || r.Cause == "" {
		t.Errorf("got %+v", r)
	}
}

// FuzzAnswer checks that every question gets JSON, and that a refusal comes alone.
func FuzzAnswer(f *testing.F) {
	f.Add([]byte(`{"op":"test","mode":"strict","token":"a","robots":"User-agent: *\nAllow: /*a","urls":"/a\nhttps://h/%"}`))
	f.Add([]byte(`{"op":"test","mode":"google","token":"a","robots":"User-agent: *\nAllow: /*a","urls":"/a"}`))
	f.Add([]byte(`{"op":"lint","robots":"Allow: /"}`))
	f.Add([]byte(`{"op":"generate","spec":"{\"groups\":[{\"agents\":[\"*\"]}]}"}`))
	f.Add([]byte(`{"op":"open","file":"//4jAA=="}`))
	f.Fuzz(func(t *testing.T, input []byte) {
		var members map[string]any
		output := Answer(t.Context(), input)
		if err := json.Unmarshal(output, &members); err != nil || members["refused"] != nil && len(members) > 1 {
			t.Fatalf("%q: got %s, %v", input, output, err)
		}
	})
}
