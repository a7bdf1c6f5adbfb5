package syntax

// A Reader gives a Selection the records of a file. The result is that of Add for each,
// but it passes over the lines that are plainly of no concern to the crawler, and its user
// may take the usual rules of the crawler's groups without their being scanned.
type Reader struct {
	index
	Scanner // its Pos and Line may be moved on, over whole lines
}

// Reset starts on body for s. It does not retain body.
func (r *Reader) Reset(body []byte, s *Selection) {
	r.names = initials{}
	for _, name := range s.names {
		r.names.add(name)
	}
	r.text, r.dialect, r.Pos, r.Line = r.read(body, s.dialect), s.dialect, 0, 0
}

// Text returns the text that Rules refer to. It is valid until the next Reset, and Padding
// line feeds follow it in memory.
func (r *Reader) Text() string { return r.text }

// Next gives s the next record that may concern it, and reports whether there was one.
func (r *Reader) Next(s *Selection) bool {
	switch {
	case r.Pos >= len(r.text):
		return false
	case s.at.Group > 0 && !s.InGroup():
		// Whatever is skipped, a line that names the crawler is the first of its group to do so.
		r.skipToName(&r.Scanner, s.names)
	default:
		for r.SkipLine(s.at.blockOpen) {
			if s.at.Group == 0 { // many files start with pages of comments
				r.skipComments(&r.Scanner)
			}
		}
	}
	var record Record
	if !r.Scan(&record) {
		return false
	}
	s.Add(&record)
	return true
}

// SkipLine passes over the next line if its first byte shows that it can change nothing
// for a Selection. One that starts with s, as Sitemap does, can at most end a block.
func (r *Reader) SkipLine(inBlock bool) bool {
	if r.Pos >= len(r.text) {
		return false
	}
	c := r.text[r.Pos]
	if !isEmptyLine(c) && (inBlock || c|0x20 != 's') {
		return false
	}
	r.Pos, r.Line = nextLine(r.padded, r.Pos), r.Line+1
	return true
}

// isEmptyLine reports whether a line that starts with c holds at most a comment.
func isEmptyLine(c byte) bool { return c == '#' || c == '\n' || c == '\r' }
