package transcript_test

import (
	"strings"
	"testing"
)

func TestColumnMarksFragments(t *testing.T) {
	const rows = "0.1,0.2,A,so,0\n0.2,0.3,A,th,1\n0.3,0.4,A,\"de,\",TRUE\n0.4,0.5,A,m-,true\n0.5,0.6,A,it,\n"
	for title := range strings.FieldsSeq("fragment Trunc") {
		expect(t, "x.csv", "start,end,speaker,word,"+title+"\n"+rows, "A 100 600 so th- de- m- it")
	}
}
