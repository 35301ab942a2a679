package transcript

// Tier is a tier of a file that could be someone's speech.
type Tier struct {
	Name   string `json:"name"`
	Count  int    `json:"count"`  // of its annotations
	Sample string `json:"sample"` // some of their text, on one printable line
	Speech bool   `json:"speech"` // it was read as speech
}

// TierChoice is the user's word on tiers, by name in any letter case. It wins over any guess.
type TierChoice struct {
	Speech []string `json:"speech"`
	Other  []string `json:"other"`
	Only   bool     `json:"-"` // in a file that has a tier of Speech, every other tier is Other
}
