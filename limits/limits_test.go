package limits

import (
	"testing"
	"time"
)

func TestSizes(t *testing.T) {
	for text, want := range map[string]Size{"512MB": 512 * MB, "1.5g": 1536 * MB, "2 GiB": 2 * GB, "0": 0, "1048576": MB, "64k": 64 * KB} {
		if have, err := ParseSize(text); have != want || err != nil {
			t.Errorf("%q: %v, %v", text, have, err)
		}
	}
	for _, text := range []string{"", "512", "-1GB", "1,5GB", "1e3MB", "NaN", "GB", "1.2.3MB", "9999999999TB"} {
		if have, err := ParseSize(text); err == nil {
			t.Errorf("%q was read as %v", text, have)
		}
	}
}

func TestDurations(t *testing.T) {
	for text, want := range map[string]time.Duration{"90": 90 * time.Second, "0.5": time.Second / 2, "5m": 5 * time.Minute, "1m 30s": 90 * time.Second, "0": 0} {
		have, err := ParseDuration(text)
		if again, _ := ParseDuration(FormatDuration(have)); have != want || again != want || err != nil {
			t.Errorf("%q: %v, %v", text, have, err)
		}
	}
	for _, text := range []string{"", "-1", "-1s", "1:30", "1 30", "5 minutes", "99999999999999"} {
		if have, err := ParseDuration(text); err == nil {
			t.Errorf("%q was read as %v", text, have)
		}
	}
}

func TestDefaultFloorsAreCappedExceptOnMacOS(t *testing.T) {
	explicit, _ := ParseFloor("25%")
	for _, c := range []struct {
		floor       Floor
		total, want Size
	}{
		{Defaults("linux").MinFree, 100 * GB, GB}, {Defaults("windows").MinFreeStart, 100 * GB, 2 * GB},
		{Defaults("linux").MinFree, 1000 * MB, 150 * MB}, {Defaults("darwin").MinFreeStart, 100 * GB, 35 * GB}, {explicit, 100 * GB, 25 * GB},
	} {
		if have := c.floor.On(c.total); have != c.want {
			t.Errorf("%v of %v is %v, want %v", c.floor, c.total, have, c.want)
		}
	}
}

func TestSamplesComeFasterAsHeadroomShrinks(t *testing.T) {
	bounds, roomy := Defaults("linux"), System{Total: 32 * GB, Free: 20 * GB}
	far, near := bounds.SampleInterval(0, roomy), bounds.SampleInterval(3*GB-100*MB, roomy)
	if tight := bounds.SampleInterval(0, System{Total: 32 * GB, Free: GB / 2}); far != longestInterval || near > 25*time.Millisecond || tight != shortestInterval {
		t.Errorf("samples after %v, %v and %v", far, near, tight)
	}
}

func TestClockSkipsPausesAndSleep(t *testing.T) {
	now := time.Unix(0, 0)
	clock := StartClock(now)
	after := func(d time.Duration) time.Time { now = now.Add(d); return now }
	clock.SetPaused(after(time.Second), true)
	clock.SetPaused(after(time.Second), false)
	clock.Rest(now)
	if have := clock.Read(after(time.Hour)); have != time.Second+longestInterval {
		t.Errorf("the clock reads %v", have)
	}
}

func TestClockCountsSlowWorkInFull(t *testing.T) {
	start := time.Unix(0, 0)
	clock := StartClock(start)
	clock.Rest(start)
	clock.Read(start.Add(time.Second))
	clock.Rest(start.Add(time.Minute))
	if have := clock.Read(start.Add(time.Minute)); have != time.Minute {
		t.Errorf("the clock reads %v", have)
	}
}

func TestRunWaitsOnlyBrieflyToLearnOfOthers(t *testing.T) {
	unknown := OtherRuns{Unknown: true}
	var alone, uninformed Shortage
	if alone.MustStop(0, unknown) || !alone.MustStop(time.Millisecond, OtherRuns{}) {
		t.Error("a run must stop as soon as it knows that it is alone, and no sooner")
	}
	if uninformed.MustStop(0, unknown) || !uninformed.MustStop(compareAfter, unknown) {
		t.Error("a slow disk must not put off the stop")
	}
}

func TestSmallerRunsYieldButNotForEver(t *testing.T) {
	larger, none := OtherRuns{Any: true, Largest: "other"}, OtherRuns{}
	var alone, yielding, ignored Shortage
	if !alone.MustStop(0, none) {
		t.Error("a lone run did not stop")
	}
	if yielding.MustStop(0, larger) || yielding.MustStop(settleFor/2, none) || !yielding.MustStop(settleFor, none) {
		t.Error("a smaller run must wait for memory to settle, and then stop")
	}
	if ignored.MustStop(0, larger) || !ignored.MustStop(yieldFor, larger) {
		t.Error("a run must not yield for ever")
	}
}

func TestIdleIsProcessorTimeUsed(t *testing.T) {
	for _, c := range []struct {
		goos  string
		share float64
		idle  bool
	}{{"linux", 0.02, true}, {"linux", 0.9, false}, {"linux", 0.2, false}, {"windows", 0.3, true}, {"windows", 0.5, false}} {
		var idleness Idleness
		var idleFor time.Duration
		for now := time.Duration(0); now <= time.Second; now += 50 * time.Millisecond {
			idleFor = idleness.Observe(now, time.Duration(c.share*float64(now)), IdleShare(c.goos))
		}
		if (idleFor > time.Second/2) != c.idle {
			t.Errorf("%+v: idle for %v", c, idleFor)
		}
	}
}

func TestOneBusySampleIsNoBusyRun(t *testing.T) {
	var idleness Idleness
	const step = 500 * time.Millisecond
	for now := step; now <= 3*time.Second; now += step {
		idleness.Observe(now, 0, 0.1)
	}
	for i, want := range []bool{true, false} {
		now := 3*time.Second + time.Duration(i+1)*step
		if idleFor := idleness.Observe(now, now, 0.1); idleFor != 0 || idleness.JustWoke(now) != want {
			t.Errorf("at %v: idle for %v, just woke is %t", now, idleFor, !want)
		}
	}
}
