package main

import (
	"bytes"
	"cmp"
	"fmt"
	"math"
)

// The layout of one panel, in pixels. Both axes are logarithmic.
const (
	panelWidth, panelHeight = 440, 290
	plotLeft, plotRight     = 62, 366
	plotTop, plotBottom     = 40, 240
)

var (
	decadeNames = []string{"1 ns", "10 ns", "100 ns", "1 µs", "10 µs", "100 µs", "1 ms", "10 ms", "100 ms", "1 s"}
	lineColours = []string{"#0072b2", "#d55e00", "#009e73", "#777777", "#cc79a7"} // told apart with any colour vision
)

// plot draws the scaling curves as SVG, two panels to a row.
func (s *suite) plot() []byte {
	var svg bytes.Buffer
	fmt.Fprintf(&svg, `<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 %d %d" font-family="sans-serif" font-size="12" fill="#222">`+"\n",
		2*panelWidth, (len(curves)+1)/2*panelHeight)
	svg.WriteString(`<title>Time for one match</title><rect width="100%" height="100%" fill="#fff"/>` + "\n")
	for i, c := range curves {
		fmt.Fprintf(&svg, `<g transform="translate(%d %d)">`+"\n", i%2*panelWidth, i/2*panelHeight)
		s.plotCurve(&svg, c)
		svg.WriteString("</g>\n")
	}
	svg.WriteString("</svg>\n")
	return svg.Bytes()
}

func (s *suite) plotCurve(svg *bytes.Buffer, c curve) {
	first, last := float64(c.sizes[0]), float64(c.sizes[len(c.sizes)-1])
	x := func(size int) float64 {
		return plotLeft + (plotRight-plotLeft)*math.Log(float64(size)/first)/math.Log(last/first)
	}
	y := func(decades float64) float64 {
		return plotBottom - (plotBottom-plotTop)*decades/float64(len(decadeNames)-1)
	}
	text := func(x, y float64, attributes string, text any) {
		fmt.Fprintf(svg, `<text x="%.1f" y="%.1f" %s>%v</text>`+"\n", x, y, attributes, text)
	}
	text(plotLeft, plotTop-16, `font-size="14" font-weight="bold"`, c.title+": time for one match")
	for d, name := range decadeNames {
		fmt.Fprintf(svg, `<path d="M%d %.1fH%d" stroke="#e2e2e2"/>`+"\n", plotLeft, y(float64(d)), plotRight)
		text(plotLeft-8, y(float64(d))+4, `text-anchor="end"`, name)
	}
	for _, size := range c.sizes {
		text(x(size), plotBottom+18, `text-anchor="middle"`, size)
	}
	text((plotLeft+plotRight)/2, plotBottom+36, `text-anchor="middle"`, c.axis)

	var labelled []float64
	for i, e := range s.engines {
		colour := lineColours[i%len(lineColours)]
		var points string
		var endX, endY float64
		for _, size := range c.sizes {
			if cell := cmp.Or(s.find(c.point(size), "match", e), s.find(c.point(size), "match-url", e)); cell != nil {
				endX, endY = x(size), y(math.Log10(summarize(cell.samples).Center))
				points += fmt.Sprintf("%.1f,%.1f ", endX, endY)
				fmt.Fprintf(svg, `<circle cx="%.1f" cy="%.1f" r="3" fill="%s"/>`+"\n", endX, endY, colour)
			}
		}
		if points == "" {
			continue
		}
		fmt.Fprintf(svg, `<polyline points="%s" fill="none" stroke="%s" stroke-width="2"/>`+"\n", points, colour)
		if endX < plotRight { // a short line is named above its end, clear of the others
			text(endX, endY-9, `text-anchor="end" fill="`+colour+`"`, e.name)
			continue
		}
		for _, taken := range labelled {
			if math.Abs(endY-taken) < 12 {
				endY = taken + math.Copysign(12, endY-taken)
			}
		}
		labelled = append(labelled, endY)
		text(endX+8, endY+4, `fill="`+colour+`"`, e.name)
	}
}
