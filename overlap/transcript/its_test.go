package transcript_test

import (
	"strings"
	"testing"
)

const itsSample = `<ITS fileName="day1"><ProcessingUnit>
<Recording num="1"><Pause><Segment spkr="TVN" startTime="PT0.00S" endTime="PT1.00S"/><Segment spkr="FAF" startTime="PT1S" endTime="PT2S"/></Pause>
<Conversation><Segment spkr="CHN" startTime="PT2.00S" endTime="PT3.25S"/></Conversation></Recording>
<Recording num="2"><Segment spkr="MAN" startTime="P60.5S" endTime="PT1M2S"/></Recording>
</ProcessingUnit></ITS>`

func TestLENA(t *testing.T) {
	expect(t, "a.its", itsSample, "CHN 2000 3250|MAN 60500 62000")
	expectLinkedMedia(t, "a.its", itsSample, "day1")
	expectFault(t, "a.its", strings.Replace(itsSample, "PT3.25S", "soon", 1), `line 3: "soon" is not a time`)
}

func TestRealLENA(t *testing.T) {
	expectSpeakerCounts(t, "rlena_test.its", map[string]int{"MAN": 60, "FAN": 4, "CXN": 1})
}

func FuzzLENA(f *testing.F) { fuzz(f, "a.its", itsSample) }
