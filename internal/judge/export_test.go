package judge

import "slices"

// NoiseMessages gives the message of each row of the tables of noise.
func NoiseMessages() (messages []string) {
	for _, row := range slices.Concat(harmlessNoise, leakReports) {
		messages = append(messages, row.message)
	}
	return messages
}

// BeginsLike is how a row's message is matched.
var BeginsLike = beginsLike
