package packed

import "io"

// Ahead returns r, read on another goroutine some way ahead of its caller, so that
// unpacking and the work on what was unpacked take a core each. Closing that waits
// until r is no longer being read.
func Ahead(r io.Reader) io.ReadCloser {
	const chunks, chunkSize = 4, 256 << 10
	a := &ahead{full: make(chan []byte, chunks), free: make(chan []byte, chunks)}
	for range chunks {
		a.free <- make([]byte, chunkSize)
	}
	go func() {
		defer close(a.full)
		for chunk := range a.free {
			n := 0
			for more := 0; n < chunkSize && a.err == nil; n += more {
				more, a.err = r.Read(chunk[n:chunkSize])
			}
			if a.full <- chunk[:n]; a.err != nil {
				return
			}
		}
	}()
	return a
}

type ahead struct {
	full, free  chan []byte
	chunk, left []byte
	err         error // the caller's once full is closed
}

func (a *ahead) Read(p []byte) (int, error) {
	for len(a.left) == 0 {
		if a.chunk != nil {
			a.free <- a.chunk
		}
		if a.chunk = <-a.full; a.chunk == nil {
			return 0, a.err
		}
		a.left = a.chunk
	}
	n := copy(p, a.left)
	a.left = a.left[n:]
	return n, nil
}

func (a *ahead) Close() error {
	close(a.free)
	for range a.full {
	}
	return nil
}
