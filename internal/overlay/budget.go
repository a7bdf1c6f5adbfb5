package overlay

import "context"

// What work costs, in steps. The weights keep the time for a step within a small factor
// from one kind of work to another; BenchmarkHostile in package diff shows how well.
const (
	bytesPerStep       = 16 // that are compared or copied
	stepsPerBranch     = 8
	stepsPerPair       = 50
	stepsPerMatch      = 40   // and one for each wait, if it is hard
	stepsPerOctet      = 4    // of its path
	stepsPerShape      = 100  // for making and sorting it
	stepsPerDifference = 2000 // which bounds the memory for them
)

// A Budget is the steps that searches may take together. A result then depends on
// the input alone, and not on the machine.
type Budget struct {
	ctx         context.Context
	total, left int
	nextPoll    int // the value of left below which ctx is asked again
}

// NewBudget returns a Budget of so many steps, which also runs out when ctx is done.
func NewBudget(ctx context.Context, steps int) *Budget { return &Budget{ctx, steps, steps, steps + 1} }

// Spend takes steps from b, and reports whether it had them.
func (b *Budget) Spend(steps int) bool {
	if b.left = max(b.left-steps, -1); b.left < b.nextPoll {
		b.poll()
	}
	return b.left >= 0
}

func (b *Budget) poll() {
	if b.nextPoll = b.left - 1<<20; b.ctx.Err() != nil {
		b.left = -1
	}
}

// Left returns the steps that remain.
func (b *Budget) Left() int { return max(b.left, 0) }

// Spent reports whether b has run out.
func (b *Budget) Spent() bool { return !b.Spend(0) }
