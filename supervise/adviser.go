package supervise

import (
	"sync"
	"sync/atomic"
	"time"

	"boundrun/logfile"
)

// An answer that takes this long has waited for the observer's other work.
const slowAnswer = 100 * time.Millisecond

// adviser stands between the loop and an Observer, so that the loop never waits for one.
type adviser struct {
	observer      Observer
	news, advised signal
	asker         background[struct{}]
	activity      atomic.Pointer[Activity] // the newest question
	advice        atomic.Pointer[Advice]   // the newest answer

	mu            sync.Mutex // keeps the questions in order
	answeredSlow  bool
	knowsOfStacks atomic.Bool // it has been told of Activity.StackRequested
}

func newAdviser(observer Observer, news, advised signal) *adviser {
	a := &adviser{observer: observer, news: news, advised: advised}
	a.activity.Store(&Activity{})
	a.advice.Store(&Advice{})
	a.asker = startBackground(func(struct{}) { a.answer() })
	return a
}

// ask returns at once. The answer replaces latest, and is announced on advised.
func (a *adviser) ask(activity Activity) {
	a.activity.Store(&activity)
	a.asker.post(struct{}{})
}

func (a *adviser) latest() Advice {
	return *a.advice.Load()
}

func (a *adviser) answer() {
	a.mu.Lock()
	defer a.mu.Unlock()
	activity := *a.activity.Load()
	// After a late answer the clock seems to jump, which the observer must not take for silence.
	activity.Stalled = activity.Stalled || a.answeredSlow
	asked := time.Now()
	advice := a.observer.Advise(activity)
	a.answeredSlow = time.Since(asked) >= slowAnswer
	a.knowsOfStacks.Store(activity.StackRequested)
	a.advice.Store(&advice)
	a.advised.send()
}

// lines is the sink of the command's output.
func (a *adviser) lines(stream logfile.Stream, lines []byte) {
	if a.activity.Load().StackRequested && !a.knowsOfStacks.Load() {
		a.answer() // or it would take the dump for a crash
	}
	if a.observer.Lines(stream, lines) {
		a.news.send()
	}
}
