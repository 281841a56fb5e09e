package script

import (
	"math"
	"slices"
	"time"
)

// Percentile takes the nearest rank.
func Percentile(values []float64, share float64) float64 {
	return slices.Sorted(slices.Values(values))[int(math.Ceil(share*float64(len(values))))-1]
}

// TimeEach returns the seconds that each of count runs takes.
func TimeEach(count int, work func(run int) error) ([]float64, error) {
	seconds := make([]float64, count)
	for run := range seconds {
		start := time.Now()
		if err := work(run); err != nil {
			return nil, err
		}
		seconds[run] = time.Since(start).Seconds()
	}
	return seconds, nil
}
