package dataset

const channelSpeaker, channelHolder, channelAll = "speaker", "holder", "all"

// Channels lists whose channel a clip can be asked to hold. The default, "", is not among them.
func Channels() []string { return []string{channelSpeaker, channelHolder, channelAll} }
