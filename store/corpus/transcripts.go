package corpus

// transcriptsOnly is the last snapshot of a load that leaves audio alone.
func (s *state) transcriptsOnly() Snapshot {
	s.settled, s.listening = append([]*group{}, groupCopies(joinParts(s.sources, s.joined))...), true
	sortByName(s.settled)
	snapshot := s.snapshot()
	for _, g := range s.settled {
		for _, other := range g.copies[1:] {
			snapshot.Copies = append(snapshot.Copies, &newGroup(other).Recording)
		}
	}
	return snapshot
}
