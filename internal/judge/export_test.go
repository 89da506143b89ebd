package judge

// NoiseRows gives the message of each row of the noise table, and where it was seen.
func NoiseRows() map[string]string {
	rows := map[string]string{}
	for _, row := range knownNoise {
		rows[row.message] = row.seen
	}
	return rows
}

// BeginsLike is how a row's message is matched.
var BeginsLike = beginsLike
