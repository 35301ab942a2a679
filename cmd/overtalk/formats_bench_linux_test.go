package main_test

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"overtalk/audio/testenv"
)

// BenchmarkFindInMeetings makes 16 meetings out of three of AMI's, by giving them other names.
func BenchmarkFindInMeetings(b *testing.B) {
	u := newUser(b)
	meetings := []string{"EN2002a", "ES2004a", "IS1009a"}
	for i := range 16 {
		id := meetings[i%len(meetings)]
		text := read(b, testenv.Data(b, "long/ami_"+id+".rttm"))
		renamed := strings.NewReplacer(id, fmt.Sprint(id, "-", i), "<NA> <NA> ", fmt.Sprint("<NA> <NA> m", i)).Replace(text)
		write(b, u.path("meetings", fmt.Sprint(i, ".rttm")), renamed)
	}
	mentions(b, u.run("find", "meetings", "--summary").stdout, "16 recordings")
	var times, processor timings
	for b.Loop() {
		for range samples {
			cmd, start := u.command(binary, "find", "meetings"), time.Now()
			must(b, cmd.Run())
			times, processor = append(times, time.Since(start)), append(processor, cmd.ProcessState.UserTime()+cmd.ProcessState.SystemTime())
		}
	}
	times.report(b)
	b.ReportMetric(processor.median(), "cpu-ms")
}

// BenchmarkDayLong jumps between the ends of 16 hours of audio, which is silent but for the items there.
func BenchmarkDayLong(b *testing.B) {
	u := newUser(b)
	sound := u.path("day", "day.wav")
	write(b, u.path("day", "day.rttm"), read(b, testenv.Data(b, "long/vtc_daylong_16h.rttm")))
	u.silence(sound, 16*60*60+60)
	items := u.find(filepath.Dir(sound))
	buzzAround(b, sound, items[0])
	buzzAround(b, sound, items[len(items)-1])
	recorder := u.plugIn().Record()
	w := u.review("day")
	var times timings
	for b.Loop() {
		for range samples {
			w.Press("x")
			recorder.Wait(separateGap)
			from, start := recorder.WaitForSilence(), time.Now()
			w.Press([]string{"G", "g"}[len(times)%2])
			_, arrived := recorder.WaitForSound(from)
			times = append(times, arrived.Sub(start))
		}
	}
	w.Press("g")
	w.WaitForItem(1)
	w.Label(1, strings.Repeat("12", 50))
	times.report(b)
	b.ReportMetric(w.megabytes("VmHWM"), "peak-MB")
}

func buzzAround(b *testing.B, path string, it item) {
	const margin, bytesPerMS = 10_000, 2 * meetingRate / 1000
	file, err := os.OpenFile(path, os.O_WRONLY, 0)
	must(b, err)
	defer file.Close()
	cycle := strings.Repeat("\x00\x20", 8) + strings.Repeat("\x00\xe0", 8)
	_, err = file.WriteAt([]byte(strings.Repeat(cycle, 2*margin*bytesPerMS/len(cycle))), max(4, it.StartMS-margin)*bytesPerMS)
	must(b, err)
}
