// Goroutines that change threads, and whose stacks move, within timed calls.
package main

import (
	"sync"
	"time"
)

//go:noinline
func dive(depth int) int {
	var ballast [512]int
	ballast[depth] = depth
	if depth == 1 {
		time.Sleep(2 * time.Millisecond)
		return 0
	}
	return dive(depth-1) + ballast[depth/2]
}

func main() {
	var group sync.WaitGroup
	for i := 0; i < 8; i++ {
		group.Add(1)
		go func() { dive(100); group.Done() }()
	}
	group.Wait()
	println("survived")
}
